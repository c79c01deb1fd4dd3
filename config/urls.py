from django.contrib import admin
from django.contrib.auth import views as auth_views
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.messages.views import SuccessMessageMixin
from django.urls import include, path

from events.accounts.unsent import unsent_form

admin.autodiscover()
admin.site.site_header = admin.site.site_title = "Newsfold"
admin.site.index_title = "Administration"


class ChangePassword(SuccessMessageMixin[PasswordChangeForm], auth_views.PasswordChangeView):
    template_name = "registration/change_password.html"
    success_url = "/"
    success_message = "Your password is changed."


urlpatterns = [
    path("login/", auth_views.LoginView.as_view(), name="login"),
    path("unsent/", unsent_form, name="unsent-form"),
    path("logout/", auth_views.LogoutView.as_view(), name="logout"),
    path("password/", ChangePassword.as_view(), name="change-password"),
    path("admin/", admin.site.urls),
    path("api/v1/", include("events.api.urls")),
    path("evaluation/", include("evaluation.urls")),
    path("", include("events.feeds.urls")),
    path("", include("events.uploads.urls")),
    path("", include("events.pages.urls")),
    path("", include("events.desk.urls")),
    path("", include("events.alerts.urls")),
    path("", include("events.briefings.urls")),
]
