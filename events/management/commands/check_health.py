import json
from dataclasses import asdict
from typing import Any

from django.core.management import BaseCommand, CommandError

from events.health import current_health


class Command(BaseCommand):
    help = "Print what /healthz would, and fail if clustering has stalled."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        health = current_health()
        self.stdout.write(json.dumps(asdict(health)))
        if health.status != "ok":
            raise CommandError("Clustering has stalled.")
