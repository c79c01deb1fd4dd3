from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from events.models import Token


@admin.register(Token)
class TokenAdmin(admin.ModelAdmin):
    list_display = ["name", "beginning", "stream", "can_post", "is_valid", "last_used"]
    list_select_related = ["stream"]
    actions = ["revoke"]

    @admin.display(description="Valid", boolean=True)
    def is_valid(self, token: Token) -> bool:
        return not token.revoked

    @admin.action(description="Revoke selected API tokens", permissions=["change"])
    def revoke(self, request: HttpRequest, tokens: QuerySet[Token]) -> None:
        self.message_user(request, f"Revoked: {tokens.update(revoked=True)}.")

    def save_model(self, request: HttpRequest, token: Token, form: Any, change: bool) -> None:
        if change:
            token.save(update_fields=form.changed_data)
        else:
            request.issued_secret = token.issue()  # type: ignore[attr-defined]

    def response_add(self, request: HttpRequest, token: Token, *_: Any) -> HttpResponse:
        # A page of its own: a message would put the secret in a cookie or the session.
        context = {
            **self.admin_site.each_context(request),
            "title": f"API token for {token}",
            "secret": request.issued_secret,  # type: ignore[attr-defined]
            "api_url": request.build_absolute_uri("/api/v1/"),
        }
        return TemplateResponse(request, "admin/events/token/issued.html", context)
