"""The baseline for the drag benchmark: the iris decision regions on a plain Streamlit page."""

import plotly.graph_objects as go
import streamlit as st
from sklearn.neighbors import KNeighborsClassifier

from knn_core import datasets
from pages.board.decision_regions import build_grid

GRID_SIZE = 200

iris = datasets.load_iris_petals()
grid = build_grid((0.5, 7.5), (0, 2.7), GRID_SIZE, GRID_SIZE)
k = st.slider("k", 1, 150, 7)
labels = KNeighborsClassifier(k).fit(iris.X, iris.y).predict(grid).reshape(GRID_SIZE, GRID_SIZE)
heatmap = go.Heatmap(z=labels, x=grid[:GRID_SIZE, 0], y=grid[::GRID_SIZE, 1])
figure = go.Figure(heatmap, layout={"title": f"k = {k}"})
figure.add_scatter(x=iris.X[:, 0], y=iris.X[:, 1], mode="markers")
st.plotly_chart(figure, key="regions")
