from django.urls import path

from events.feeds import views

app_name = "feeds"
urlpatterns = [
    path("feeds/", views.feed_list, name="list"),
    path("feeds/add/", views.add_feeds, name="add"),
    path("feeds/export.opml", views.export_opml, name="export"),
    path("feeds/<int:pk>/", views.edit_feed, name="edit"),
    path("feeds/<int:pk>/poll/", views.poll_feed, name="poll"),
    path("feeds/<int:pk>/remove/", views.remove_feed, name="remove"),
    path("status/", views.status, name="status"),
    path("status/retry/", views.retry_set_aside, name="retry"),
]
