"""Settings, from the environment. docs/deployment.md lists the variables."""

from datetime import timedelta
from importlib.util import find_spec
from pathlib import Path

import django_stubs_ext
import environ
from csp.constants import NONE, SELF, UNSAFE_INLINE

from config.secrets import stored_secret

django_stubs_ext.monkeypatch()
env = environ.Env()

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the templates and styles inside this package; a checkout has them beside it.
_RESOURCES = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

NEWSFOLD_HOME = Path(env.str("NEWSFOLD_HOME", "~/.newsfold")).expanduser().resolve()
NEWSFOLD_HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
NEWSFOLD_PUBLIC = env.bool("NEWSFOLD_PUBLIC", False)
NEWSFOLD_HTTPS = env.bool("NEWSFOLD_HTTPS", False)
# How many reverse proxies stand in front. Newsfold serves no TLS itself, so HTTPS implies one.
NEWSFOLD_PROXIES = int(env.str("NEWSFOLD_PROXIES", "") or NEWSFOLD_HTTPS)
# Each a `host` or `host:port` that feeds and webhooks may use although it is private.
NEWSFOLD_PRIVATE_FEED_HOSTS = env.list("NEWSFOLD_PRIVATE_FEED_HOSTS", default=[])

DEBUG = env.bool("NEWSFOLD_DEBUG", False)
SECRET_KEY = env.str("NEWSFOLD_SECRET_KEY", "") or stored_secret(NEWSFOLD_HOME / "secret-key")
ALLOWED_HOSTS = env.list("NEWSFOLD_HOSTS", default=["localhost", "127.0.0.1", "[::1]"])

INSTALLED_APPS = [
    "events",
    "evaluation",
    # config.urls finds the admin's pages, so that commands and workers need not load them.
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "ninja",
]
MIDDLEWARE = [
    "config.middleware.HealthProbe",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "config.middleware.RequestGuard",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "events.accounts.access.LoginMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "config.urls"
WSGI_APPLICATION = "config.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_RESOURCES / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "libraries": {"briefings": "events.briefings.tags"},
        },
    }
]

if env.str("DATABASE_URL", ""):
    _database = env.db_url("DATABASE_URL")
else:
    _file = NEWSFOLD_HOME / "newsfold.sqlite3"
    if not _file.exists():
        _file.touch(mode=0o600)  # it holds sessions, and a home made by hand may be open to all
    _database = {"ENGINE": "django.db.backends.sqlite3", "NAME": _file}
if _password_file := env.str("DATABASE_PASSWORD_FILE", ""):
    _database["PASSWORD"] = Path(_password_file).read_text().strip()
if "sqlite" in _database["ENGINE"]:
    _database["ENGINE"] = "config.sqlite"
    # A transaction that starts by reading cannot wait for the write lock later; it just fails.
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 120,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-64000",
    }
else:
    _database["OPTIONS"] = {"connect_timeout": 5, **_database.get("OPTIONS", {})}
DATABASES = {"default": {**_database, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CELERY_BROKER_URL = env.str("CELERY_BROKER_URL", "")

# Where links in messages lead. Blank takes the address at which their destination was added.
NEWSFOLD_URL = env.str("NEWSFOLD_URL", "").rstrip("/")
EMAIL_URL = env.str("EMAIL_URL", "")
_mail = env.email_url_config(EMAIL_URL) if EMAIL_URL else {}
vars().update(_mail)
EMAIL_TIMEOUT = 15
# Most mail servers accept only their user's own address as the sender.
_login = _mail.get("EMAIL_HOST_USER") or ""
_sender = _login if "@" in _login else "newsfold@localhost"
DEFAULT_FROM_EMAIL = env.str("EMAIL_FROM", "") or f"Newsfold <{_sender}>"

USE_TZ = True
TIME_ZONE = env.str("NEWSFOLD_TIMEZONE", "UTC")
LANGUAGE_CODE = "en-gb"
USE_I18N = False

STATIC_URL = "/static/"
_plotly = find_spec("plotly")
assert _plotly is not None
STATICFILES_DIRS = [
    _RESOURCES / "static",
    ("plotly", Path(str(_plotly.origin)).with_name("package_data")),
]
# Serving files where they lie spares every install a collectstatic step.
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 3600
MEDIA_ROOT = NEWSFOLD_HOME / "uploads"
FILE_UPLOAD_PERMISSIONS = 0o600
# The editor of the largest briefing sends six fields for each item.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 4000

LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "/"
LOGOUT_REDIRECT_URL = "/"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
AXES_CLIENT_IP_CALLABLE = "events.accounts.access.visitor_address"
AXES_USERNAME_CALLABLE = "events.accounts.access.attempted_username"
# A whole office may share an address, so an address alone must lock nobody out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_TEMPLATE = "registration/locked.html"
AXES_VERBOSE = False

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "style-src": [SELF, UNSAFE_INLINE],  # plotly styles its charts inline
        "img-src": [SELF, "data:", "blob:"],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}
if NEWSFOLD_HTTPS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
