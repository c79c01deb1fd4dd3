import secrets
from argparse import ArgumentParser
from typing import Any

from axes.utils import reset
from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandError

from events.management.streams import require_database


class Command(BaseCommand):
    help = "Give an account a new random password, and lift its login lock."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", nargs="?", default="admin", help="Default: %(default)s.")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        require_database()
        if not (user := User.objects.filter(username=username).first()):
            raise CommandError(f"There is no account {username!r}.")
        password = secrets.token_urlsafe(12)
        user.set_password(password)
        user.save(update_fields=["password"])
        reset(username=username)
        self.stdout.write("Sign in with this account. The password is shown only once.")
        self.stdout.write(f"  Username: {username}\n  Password: {password}")
