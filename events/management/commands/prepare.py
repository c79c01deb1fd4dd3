import secrets
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import BaseCommand, call_command


class Command(BaseCommand):
    help = "Migrate the database, and make the admin account if there is none."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="Load the fictional demo, once.")

    def handle(self, *args: Any, demo: bool, **options: Any) -> None:
        call_command("migrate", verbosity=0)
        # A demo that was deleted stays deleted.
        loaded = settings.NEWSFOLD_HOME / "demo-loaded"
        if demo and not loaded.exists():
            call_command("load_demo", stdout=self.stdout)
            loaded.touch()
        if not User.objects.filter(is_superuser=True).exists():
            password = secrets.token_urlsafe(12)
            User.objects.create_superuser("admin", password=password)
            self.stdout.write("Sign in with this account. The password is shown only once.")
            self.stdout.write(f"  Username: admin\n  Password: {password}")
            self.stdout.flush()
