from django.urls import path

from events.uploads import views

urlpatterns = [
    path("upload/", views.choose_file, name="upload"),
    path("upload/<int:pk>/", views.show_upload, name="upload-detail"),
]
