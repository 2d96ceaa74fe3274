from tsviz import figures, studies
from tsviz.figures.overview import CLASSES_A_FIGURE
from tsviz.ui import import_screen, runs, show, sidebar, sources, state, text, uploads
from tsviz.ui.frame import page


def overview(choices: sidebar.Choices) -> None:
    data = choices.data
    run = runs.study(studies.overview, data, channel=choices.channel)
    text.say(run.result.sentence())
    if data.preparation:
        text.note(f"Prepared by {', '.join(data.preparation)}")
    starts = range(0, len(data.classes), CLASSES_A_FIGURE)
    first = (
        state.select("Classes", "first-class", starts, format_func=lambda k: f"From {data.classes[k]}", width=200)
        if len(starts) > 1
        else 0
    )
    show.figure(run, figures.series_by_class, "Some series of each class.", first=first)
    show.figure(run, figures.balance, "The number of series in each class and split.")


with page(__file__, "Dataset", "What the data holds and how it was read; or bring your own.") as chosen:
    uploads.uploader()
    own = sources.own(sources.chosen_name())
    if own is None:
        import_screen.report(chosen.data)
    if own is None or import_screen.draw(own):
        overview(chosen)
