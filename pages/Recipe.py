from tsviz.ui import recipe_files, runs, show, text
from tsviz.ui.frame import frame

with frame("Recipe", "Make a figure again from the recipe that its Export button offered."):
    if recipe := recipe_files.held_recipe():
        try:
            with runs.progress_bar("Making the figure") as progress:
                remade = recipe.run(recipe_files.dataset_for, progress)
        except recipe_files.FilesNeeded as needed:
            recipe_files.ask_for(needed)
        else:
            for warning in remade.warnings:
                text.warn(warning)
            show.drawn_figure(remade.figure, recipe, remade.result.sentence(), recipe.figure)
