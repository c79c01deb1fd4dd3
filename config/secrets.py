"""Secrets that are generated at first start and kept in files."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path


def stored_secret(path: Path) -> str:
    """Read the secret in `path`, first making one that only its owner can read."""
    if not path.exists():
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, path.name)
            draft.touch(mode=0o600)
            draft.write_text(secrets.token_urlsafe(48))
            # A link is whole or absent, so processes that start together agree on one secret.
            with contextlib.suppress(FileExistsError):
                os.link(draft, path)
    return path.read_text().strip()


if __name__ == "__main__":
    # PostgreSQL's container needs its password before anything else can start.
    stored_secret(Path(os.environ["DATABASE_PASSWORD_FILE"]))
