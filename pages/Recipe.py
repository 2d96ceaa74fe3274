from tsviz.ui import outputs, recipe_files, study_runner, text
from tsviz.ui.page_shell import page_without_sidebar

with page_without_sidebar("Recipe", "Make a figure again from the recipe that its Export button offered."):
    if recipe := recipe_files.held_recipe():
        try:
            with study_runner.progress_bar("Making the figure") as progress:
                remade = recipe.run(recipe_files.dataset_for, progress)
        except recipe_files.FilesNeeded as needed:
            recipe_files.ask_for(needed)
        else:
            for warning in remade.warnings:
                text.warn(warning)
            outputs.drawn_figure(remade.figure, recipe, remade.result.sentence(), recipe.figure)
