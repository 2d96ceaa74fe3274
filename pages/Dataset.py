from tsviz import figures, studies
from tsviz.figures.overview import CLASSES_A_FIGURE
from tsviz.studies.estimates import seconds_to_average
from tsviz.studies.typical import SHAPE_MEASURE
from tsviz.ui import import_screen, pickers, runs, show, sidebar, sources, state, text, uploads
from tsviz.ui.frame import page

UNASKED_SECONDS = 3


def overview(choices: sidebar.Choices) -> None:
    data = choices.data
    run = runs.study(studies.overview, data, channel=choices.channel)
    text.say(run.result.sentence())
    if data.preparation:
        text.note(f"Prepared by {', '.join(data.preparation)}")
    first = pickers.first_of_page(
        "Classes", "first-class", len(data.classes), CLASSES_A_FIGURE, lambda k: f"From {data.classes[k]}"
    )
    show.figure(run, figures.series_by_class, "Some series of each class.", first=first)
    show.figure(run, figures.balance, "The number of series in each class and split.")
    if data.classes and len(data) > len(data.classes):
        seconds = seconds_to_average(data, SHAPE_MEASURE, len(data.classes))
        if seconds < UNASKED_SECONDS or state.toggle("Show each class's typical shape, which takes a while", "shapes"):
            shapes = runs.study(studies.typical, data, seconds=seconds, shorten=True)
            show.figure(shapes, figures.class_shapes, first=first, channel=choices.channel)


with page("Dataset", "What the data holds and how it was read; or bring your own.") as chosen:
    uploads.uploader()
    own = sources.own(sources.chosen_name())
    if own is None:
        import_screen.report(chosen.data)
    if own is None or import_screen.draw(own):
        overview(chosen)
