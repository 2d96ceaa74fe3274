from tsviz import figures, studies
from tsviz.figures.overview import CLASSES_A_FIGURE
from tsviz.ui import runs, show, state, text, uploads
from tsviz.ui.frame import page

with page(__file__, "Dataset", "What the data holds and how it was read; or bring your own.") as choices:
    uploads.uploader()
    data = choices.data
    run = runs.study(studies.overview, data, channel=choices.channel)
    text.say(run.result.sentence())
    uploads.reading(data)
    starts = range(0, len(data.classes), CLASSES_A_FIGURE)
    first = (
        state.select("Classes", "first-class", starts, format_func=lambda k: f"From {data.classes[k]}", width=200)
        if len(starts) > 1
        else 0
    )
    show.figure(run, figures.series_by_class, "Some series of each class.", first=first)
    show.figure(run, figures.balance, "The number of series in each class and split.")
