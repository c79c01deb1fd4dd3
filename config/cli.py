"""The entry point of `manage.py` and `newsfold`."""

import gc
import os
import sys

from newsfold.memory import ALMOST_NEVER, rare_collections

# These touch no database, so they skip Django's start-up and leave NEWSFOLD_HOME alone.
STANDALONE_COMMANDS = {
    "cluster": "events",
    "evaluate": "evaluation",
    "detectors": "evaluation",
    "fit": "evaluation",
}


def main() -> None:
    command = sys.argv[1] if len(sys.argv) > 1 else ""
    # Django is imported within, since imports make many objects and no garbage.
    with rare_collections(ALMOST_NEVER):
        from django.core.management import execute_from_command_line, load_command_class

        if app := STANDALONE_COMMANDS.get(command):
            load_command_class(app, command).run_from_argv(sys.argv)
            gc.freeze()  # Otherwise Python spends a moment on freeing its heap as it exits.
            return
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    gc.set_threshold(100_000)  # Otherwise a fifth of the start-up goes on collecting.
    execute_from_command_line(sys.argv)
