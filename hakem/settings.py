import os
from datetime import timedelta
from ipaddress import ip_network
from pathlib import Path

import environ
from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port
from django.utils.csp import CSP

from hakem import address, data_folder, mailer

env = environ.Env()

PACKAGE = Path(__file__).resolve().parent
# The wheel carries templates and static files inside the package; a clone has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

DATA_DIR = data_folder.prepare(Path(env.str("HAKEM_DATA_DIR", "") or "~/.hakem"))
MODEL_CACHE = Path(env.str("HAKEM_CACHE_DIR", "") or DATA_DIR / "cache")
MODEL_DEVICE = env.str("HAKEM_DEVICE", "") or "auto"
if MODEL_DEVICE not in ("auto", "cpu", "cuda"):
    raise ImproperlyConfigured("HAKEM_DEVICE must be auto, cpu or cuda.")

SECRET_KEY = env.str("HAKEM_SECRET_KEY", "") or data_folder.secret_key(DATA_DIR)
DEBUG = False

site = address.parse(env.str("HAKEM_URL", ""))
SITE_URL = site.geturl()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if SITE_URL:
    ALLOWED_HOSTS.append(split_domain_port(site.netloc)[0])
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
if site.scheme == "https":
    # Hakem speaks no TLS itself, so a proxy stands before it.
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = site.netloc
    SECURE_REDIRECT_EXEMPT = [r"^(healthz|readyz|metrics)$"]
    # Preload lists ask for a year, so this cannot tie a domain to them by accident.
    SECURE_HSTS_SECONDS = 180 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
PROXIES = env.int("HAKEM_PROXIES", int(site.scheme == "https"))
if PROXIES < 0:
    raise ImproperlyConfigured("HAKEM_PROXIES is how many proxies stand before the site.")
SECURE_CSP = {
    "default-src": [CSP.NONE],
    "script-src": [CSP.SELF],
    "style-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:"],  # Swagger UI's icons are inside its style sheet
    "connect-src": [CSP.SELF],
    "form-action": [CSP.SELF],
    "base-uri": [CSP.NONE],
    "frame-ancestors": [CSP.NONE],
}

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "annotations",
    "inference",
    "moderation",
    "axes",  # later, so that our log can tell a wrong password from one that was never tried
    "hakem",
]
MIDDLEWARE = [
    "hakem.middleware.lift_key",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "hakem.probes.answer_probes",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "hakem.middleware.limit_body",
    "hakem.middleware.own_language",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "hakem.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.i18n",
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
STORAGES = {
    "default": {
        "BACKEND": env.str("HAKEM_STORAGE", "") or "django.core.files.storage.FileSystemStorage",
        "OPTIONS": env.json("HAKEM_STORAGE_OPTIONS", {"location": DATA_DIR / "files"}),
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
FILE_UPLOAD_PERMISSIONS = 0o600
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 2**20
TIME_ZONE = "UTC"
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("tr", "Türkçe"), ("ar", "العربية")]
LOCALE_PATHS = [PACKAGE / "locale"]
UNDO_SECONDS = env.float("HAKEM_UNDO_SECONDS", 5)
try:
    WEBHOOK_NETWORKS = [
        ip_network(n.strip()) for n in env.list("HAKEM_WEBHOOK_NETWORKS", default=[])
    ]
except ValueError as error:
    raise ImproperlyConfigured(
        f"HAKEM_WEBHOOK_NETWORKS takes networks such as 10.0.0.0/8: {error}"
    ) from error

if database_url := env.str("DATABASE_URL", ""):
    database = env.db_url_config(database_url)
else:
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "hakem.sqlite3"}
if database["ENGINE"].endswith("sqlite3"):
    # A deferred transaction that later writes fails at once if another writer got in first.
    database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
    }
    database["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
else:
    # So that a server which has vanished gives an error, where it would hold a process for hours.
    deadlines = {"connect_timeout": 5, "keepalives_idle": 15, "tcp_user_timeout": 30_000}
    database["OPTIONS"] = deadlines | {"prepare_threshold": 1} | database.get("OPTIONS", {})
DATABASES = {"default": database | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}

AUTH_USER_MODEL = "moderation.User"
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "home"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator", "OPTIONS": options}
    for name, options in {
        "MinimumLength": {"min_length": 12},
        "UserAttributeSimilarity": {},
        "CommonPassword": {},
        "NumericPassword": {},
    }.items()
]
# From signing in: it outlasts a double shift, and has ended by the start of the next day's.
SESSION_COOKIE_AGE = int(env.float("HAKEM_SESSION_HOURS", 16) * 3600)
if SESSION_COOKIE_AGE < 60:
    raise ImproperlyConfigured("HAKEM_SESSION_HOURS must come to at least a minute.")

PASSWORD_BACKEND = "django.contrib.auth.backends.ModelBackend"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", PASSWORD_BACKEND]
AXES_HANDLER = "moderation.people.attempts.Handler"
AXES_CLIENT_IP_CALLABLE = "moderation.people.attempts.client_address"
AXES_USERNAME_CALLABLE = "moderation.people.attempts.hidden_name"
AXES_LOCKOUT_CALLABLE = "moderation.pages.access.locked_out"
AXES_USERNAME_FORM_FIELD = "username"
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = AXES_ENABLE_ADMIN = False
# It stores a failed form's other fields.
AXES_SENSITIVE_PARAMETERS = [
    *("username", "email", "csrfmiddlewaretoken", "next"),
    *("old_password", "new_password1", "new_password2", "password1", "password2"),
]

SENDS_EMAIL = bool(env.str("EMAIL_URL", ""))
MAILERS = {"default": mailer.from_url(env.str("EMAIL_URL")) if SENDS_EMAIL else {}}
DEFAULT_FROM_EMAIL = env.str("HAKEM_FROM_EMAIL", "") or f"hakem@{site.hostname or 'localhost'}"

RATE_LIMIT = env.int("HAKEM_RATE_LIMIT", 12_000)  # requests a minute, for each key
if RATE_LIMIT < 1:
    raise ImproperlyConfigured("HAKEM_RATE_LIMIT must be at least 1 request a minute.")
METRICS_KEY = env.str("HAKEM_METRICS_KEY", "")
if 0 < len(METRICS_KEY) < 20:
    raise ImproperlyConfigured("HAKEM_METRICS_KEY must be at least 20 random characters.")

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "moderation.api.access.KeyAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["moderation.api.access.IsPerson"],
    "DEFAULT_PARSER_CLASSES": ["moderation.api.parsing.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "moderation.api.schema.Schema",
    "DEFAULT_THROTTLE_CLASSES": ["moderation.api.access.KeyThrottle"],
    # Escaped, so that an error can quote even a lone surrogate.
    "UNICODE_JSON": False,
    "EXCEPTION_HANDLER": "moderation.api.errors.handle",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Hakem API",
    "DESCRIPTION": "Send posts, read their predictions and decisions, and review them.",
    "VERSION": "1",
    # Public: it describes the code, and nothing of one site.
    "SERVE_AUTHENTICATION": [],
    "SERVE_INCLUDE_SCHEMA": False,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "ENUM_NAME_OVERRIDES": {
        "AppealStateEnum": ["open", "decided", "lapsed"],
        "AuditOutcomeEnum": ["upheld", "overturned"],
    },
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"validatorUrl": None},
}

if redis_url := env.str("REDIS_URL", ""):
    CELERY_BROKER_URL = redis_url
    CELERY_BROKER_TRANSPORT = "hakem.broker:RedisTransport"
    CELERY_BROKER_USE_SSL = redis_url.startswith("rediss:") and {"ssl_cert_reqs": "required"}
    CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, object] = {
        "socket_timeout": 5,
        "socket_connect_timeout": 5,
        "socket_keepalive": True,
    }
else:
    CELERY_BROKER_URL = "filesystem://localhost"
    CELERY_BROKER_TRANSPORT = "hakem.broker:FolderTransport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "data_folder_in": os.fspath(DATA_DIR / "broker"),
        "data_folder_out": os.fspath(DATA_DIR / "broker"),
        "control_folder": os.fspath(DATA_DIR / "broker-control"),
        "polling_interval": 0.05,
    }
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
# Or a worker would connect to the database again for every tick.
CELERY_DB_REUSE_MAX = 10_000
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_TASK_DEFAULT_QUEUE = "chores"
CELERY_TASK_ROUTES = {
    "moderation.tasks.score": {"queue": "scoring"},
    "moderation.tasks.build_exports": {"queue": "files"},
    # On a busy site this takes long enough to hold up the chores.
    "moderation.tasks.count_ahead": {"queue": "files"},
    "moderation.tasks.train": {"queue": "training"},
    "moderation.tasks.*_events": {"queue": "webhooks"},
    # That worker has threads to spare, so a slow reply holds up nothing else.
    "moderation.tasks.ask_language_model": {"queue": "webhooks"},
}
# The scoring tick recovers lost wake-ups and dead workers' posts.
CELERY_BEAT_SCHEDULE = {
    name: {"task": f"moderation.tasks.{name}", "schedule": every}
    for name, every in {
        "score": 10,
        "train": 3,
        "follow_levers": 2,
        "watch_backlog": 30,
        "count_ahead": 30,
        "index_texts": 10,
        "import_files": 2,
        "sweep_files": 600,
        "apply_retention": 60,
        "build_exports": 2,
        "publish_events": 1,
        "ask_language_model": 3,
    }.items()
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"()": "hakem.logs.DiscreetFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "axes": {"level": "ERROR"},
    },
}
