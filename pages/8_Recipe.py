import streamlit as st

from tsviz.recipes import Recipe
from tsviz.ui import runs, show, sources, text
from tsviz.ui.frame import frame

with frame(__file__, "Recipe", "Make a figure again from the recipe that its Export button offered."):
    if file := st.file_uploader("A recipe file. It brings its own data and settings.", ["json"]):
        recipe = Recipe.read(file)
        with runs.progress_bar("Making the figure") as progress:
            remade = recipe.run(sources.for_recipe, progress)
        for warning in remade.warnings:
            text.warn(warning)
        show.drawn_figure(remade.figure, recipe, remade.result.sentence(), recipe.figure)
