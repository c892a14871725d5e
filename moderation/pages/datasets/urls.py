from django.urls import path

from moderation.pages.datasets import datasets, exports

urlpatterns = [
    path("datasets/", datasets.datasets, name="datasets"),
    path("datasets/new/", datasets.new_dataset, name="new-dataset"),
    path("datasets/<int:id>/", datasets.dataset, name="dataset"),
    path("datasets/<int:id>/exports/", exports.exports, name="dataset-exports"),
    path("datasets/exports/", exports.exports, name="exports"),
    path("datasets/exports/<int:id>/", exports.export, name="export"),
    path("datasets/exports/<int:id>/file/", exports.download, name="export-file"),
]
