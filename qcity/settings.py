"""Django's settings. Safe for the internet as they stand; docs/running.md lists the variables that change them."""

from pathlib import Path
from typing import Any

from csp.constants import NONE, SELF

from qcity.machine import environment as env
from qcity.machine.home import Home, cache_folder
from qcity.machine.pooled import Pooled
from qcity.machine.postgres import Postgres
from qcity.machine.redis_server import Redis

_home = Home.from_environment()
_package = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
_assets = _package if (_package / "templates").is_dir() else _package.parent

QCITY_HOME = _home.path
QCITY_CACHE = cache_folder()
QCITY_PROFILE = env.profile()
QCITY_INSTALLER = "qcity.launcher.latecomers.need"
QCITY_SERVING = env.text("QCITY_PART").partition("-")[0] == "web"

DEBUG = env.flag("QCITY_DEBUG")
SECRET_KEY = env.text("QCITY_SECRET_KEY") or _home.secrets.django

INSTALLED_APPS = [
    "qcity",
    "qcity.lab",
    "qcity.episodes",
    "qcity.pictures",
    "audience",
    "agents",
    "world",
    "moderation",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "channels",
    "rest_framework",
    "drf_spectacular",
]

# Data

DATABASES = {"default": env.database() or Postgres(_home).django_settings()}
DATABASES["default"]["CONN_HEALTH_CHECKS"] = True
DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
QCITY_POOL_SIZE = 16
if env.text("QCITY_PART"):
    # Without a pool a crowd of requests exhausts PostgreSQL's connections, and a worker reconnects for every task.
    _pool = {"min_size": 1, "max_size": QCITY_POOL_SIZE, "timeout": 10, "reconnect_timeout": 8}
    DATABASES["default"]["OPTIONS"]["pool"] = _pool | {"connection_class": Pooled}
    # A worker that froze or was cut off in mid-tick must not keep the town's lock.
    DATABASES["default"]["OPTIONS"].setdefault("options", "-c idle_in_transaction_session_timeout=20s")
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = env.redis_url() or Redis(_home).url()
CACHES = {"default": {"BACKEND": "django.core.cache.backends.redis.RedisCache", "LOCATION": REDIS_URL}}

# Workers

CELERY_BROKER_URL = env.broker_url(REDIS_URL)
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_TRANSPORT_OPTIONS = {"visibility_timeout": 6 * 3600}  # A longer job would be handed out twice.
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_DEFAULT_QUEUE = "ticks"
CELERY_TASK_ROUTES = {"agents.sleep.*": {"queue": "sleep"}, "agents.tasks.think": {"queue": "minds"}}
CELERY_TASK_ROUTES["qcity.lab.*"] = {"queue": "lab"}
CELERY_TASK_ROUTES["qcity.episodes.*"] = {"queue": "lab"}  # The worker that gives way to all the others.
CELERY_TASK_ROUTES["qcity.voices.*"] = {"queue": "voices"}
CELERY_TASK_ROUTES["qcity.pictures.*"] = {"queue": "sleep"}  # Idle by day, when residents can look.
CELERY_IMPORTS = [f"qcity.{package}.tasks" for package in ("engine", "ops", "lab", "episodes", "pictures", "voices")]
CELERY_IMPORTS += ["agents.tasks", "agents.sleep.tasks", "agents.llm.opinion", "moderation.tasks"]
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # The default one writes a file that a crash can corrupt.
CELERY_BEAT_SCHEDULE = {
    "tick": {"task": "qcity.tasks.tick", "schedule": 1.0, "options": {"queue": "ticks", "expires": 2}},
    "sleep": {"task": "agents.sleep.tasks.sleep", "schedule": 5.0, "options": {"queue": "sleep", "expires": 5}},
    "lab": {"task": "qcity.lab.tasks.work", "schedule": 5.0, "options": {"queue": "lab", "expires": 5}},
    "episodes": {"task": "qcity.episodes.tasks.work", "schedule": 10.0, "options": {"queue": "lab", "expires": 10}},
    "pictures": {"task": "qcity.pictures.tasks.describe", "schedule": 5.0, "options": {"queue": "sleep", "expires": 5}},
    # Not with the ticks: checking a held line again may wait for a model.
    "moderation": {"task": "moderation.tasks.keep_up", "schedule": 5.0, "options": {"queue": "minds", "expires": 45}},
    "prune": {"task": "qcity.tasks.prune", "schedule": 3600.0, "options": {"queue": "sleep", "expires": 3600}},
}

# Web

ROOT_URLCONF = "qcity.urls"
ASGI_APPLICATION = "qcity.asgi.application"
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "qcity.web.static_files.StaticFilesMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "qcity.ops.overload.PagesUnavailable",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "libraries": {"staff": "qcity.staff.dashboard.navigation"},
        },
    }
]

STATIC_URL = "/static/"
STATIC_ROOT = QCITY_HOME / "static"
STATICFILES_DIRS = [_assets / "static"]
STORAGES = {
    "default": env.bucket()
    or {"BACKEND": "django.core.files.storage.FileSystemStorage", "OPTIONS": {"location": QCITY_HOME}},
    "staticfiles": {"BACKEND": "whitenoise.storage.CompressedStaticFilesStorage"},
}
# The web server collects and compresses its files as it starts. Anything else reads them where they lie.
WHITENOISE_USE_FINDERS = WHITENOISE_AUTOREFRESH = DEBUG or not QCITY_SERVING

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("ko", "한국어")]
LANGUAGE_COOKIE_AGE = 365 * 86400
LANGUAGE_COOKIE_SAMESITE = "Lax"
LOCALE_PATHS = [_package / "locale"]
TIME_ZONE = "UTC"

REST_FRAMEWORK: dict[str, Any] = {
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Q City",
    "DESCRIPTION": "Watch a town of language-model residents, and write to them.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "OAS_VERSION": "3.1.0",
    "COMPONENT_SPLIT_PATCH": False,  # A new name is required.
    "POSTPROCESSING_HOOKS": ["drf_spectacular.hooks.postprocess_schema_enums", "qcity.web.api.event_types.describe"],
    "ENUM_NAME_OVERRIDES": {"RunStatus": ["waiting", "running", "done", "failed"], "ThreadStatus": ["open", "closed"]},
}

# Security

QCITY_HOSTS = env.hosts("QCITY_HOSTS")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *QCITY_HOSTS]
QCITY_PROXIES = env.count("QCITY_PROXIES", 0)  # How many proxies of the host's own add to X-Forwarded-For.
REST_FRAMEWORK["NUM_PROXIES"] = QCITY_PROXIES
QCITY_TLS = env.flag("QCITY_TLS")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = QCITY_TLS
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if QCITY_TLS else None
SECURE_HSTS_SECONDS = 180 * 86400 if QCITY_TLS else 0
SECURE_REDIRECT_EXEMPT = [r"^healthz$", r"^metrics$"]
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]  # HSTS for a whole domain is not a town's to decide.
# Whatever text reaches a page, it cannot run as script or load from elsewhere. The public pages' policy is stricter.
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:", "blob:"],  # Portraits and clips are made in the browser.
        "media-src": [SELF, "blob:"],
        "form-action": [SELF],
        **{name: [NONE] for name in ("object-src", "base-uri", "frame-ancestors")},
    }
}
LOGIN_URL = "admin:login"
CSRF_FAILURE_VIEW = "qcity.staff.dashboard.views.stale_form"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

_level = env.choice("QCITY_LOG_LEVEL", "warning", "info", "error").upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"},
        "json": {
            "()": "pythonjsonlogger.json.JsonFormatter",
            "format": "%(levelname)s %(name)s %(process)s %(message)s",
            "rename_fields": {"levelname": "level", "name": "logger", "process": "pid"},
            "static_fields": {"part": env.text("QCITY_PART", "command")},
            "timestamp": "time",
        },
    },
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": env.choice("QCITY_LOG_FORMAT", "plain", "json")}
    },
    "root": {"handlers": ["stderr"], "level": "DEBUG" if DEBUG else _level},
    "loggers": {
        "django": {"handlers": [], "level": "INFO" if DEBUG else "ERROR"},
        # At INFO, Celery would write three lines a tick, and httpx the alert webhook's secret address.
        **{name: {"level": "WARNING"} for name in ("celery", "httpx")},
    },
}

# The audience

AUDIENCE_LIMITS = {
    "requests_per_address": env.rate("QCITY_LIMIT_REQUESTS_PER_ADDRESS", "6000/minute"),
    "viewers_per_address": env.rate("QCITY_LIMIT_VIEWERS_PER_ADDRESS", "100/10 minutes;500/day"),
    "names_per_viewer": env.rate("QCITY_LIMIT_NAMES_PER_VIEWER", "10/hour"),
    "replies_per_viewer": env.rate("QCITY_LIMIT_REPLIES_PER_VIEWER", "20/minute;240/hour"),
    "replies_per_address": env.rate("QCITY_LIMIT_REPLIES_PER_ADDRESS", "90/minute;1200/hour"),
    "reports_per_viewer": env.rate("QCITY_LIMIT_REPORTS_PER_VIEWER", "30/hour"),
    "reports_per_address": env.rate("QCITY_LIMIT_REPORTS_PER_ADDRESS", "120/hour"),
    "votes_per_viewer": env.rate("QCITY_LIMIT_VOTES_PER_VIEWER", "30/minute;300/hour"),
    "votes_per_address": env.rate("QCITY_LIMIT_VOTES_PER_ADDRESS", "90/minute;1200/hour"),
    "viewers_per_bot": env.rate("QCITY_LIMIT_VIEWERS_PER_BOT", "1200/minute;20000/day"),
    "replies_per_bot": env.rate("QCITY_LIMIT_REPLIES_PER_BOT", "1200/minute"),
    "reports_per_bot": env.rate("QCITY_LIMIT_REPORTS_PER_BOT", "600/hour"),
    "votes_per_bot": env.rate("QCITY_LIMIT_VOTES_PER_BOT", "3000/minute"),
    "retractions_per_bot": env.rate("QCITY_LIMIT_RETRACTIONS_PER_BOT", "300/minute"),
    "episodes_per_address": env.rate("QCITY_LIMIT_EPISODES_PER_ADDRESS", "3/hour;10/day"),
    "experiments_per_viewer": env.rate("QCITY_LIMIT_EXPERIMENTS_PER_RESEARCHER", "10/minute;60/hour"),
    "logins_per_address": env.rate("QCITY_LIMIT_LOGINS_PER_ADDRESS", "15/10 minutes;60/day"),
    "logins_per_account": env.rate("QCITY_LIMIT_LOGINS_PER_ACCOUNT", "100/hour"),
}
STREAM_SOCKETS_PER_ADDRESS = env.count("QCITY_LIMIT_SOCKETS_PER_ADDRESS", 500)  # In each web process; 0 is no limit.
STREAM_JOINS_PER_ADDRESS = env.count("QCITY_LIMIT_JOINS_PER_ADDRESS", 1500)  # The same, in a minute.
STREAM_ORIGINS = env.names("QCITY_ORIGINS")  # Other sites whose pages may open the socket.
TWITCH_CHANNEL = env.text("QCITY_TWITCH_CHANNEL")
TWITCH_LOGIN = env.text("QCITY_TWITCH_LOGIN")
TWITCH_TOKEN = env.text("QCITY_TWITCH_TOKEN")
TWITCH_TOWN = env.text("QCITY_TWITCH_TOWN", "qcity")
TWITCH_URL = env.text("QCITY_TWITCH_URL", "wss://irc-ws.chat.twitch.tv:443")
TWITCH_AUTH_URL = env.text("QCITY_TWITCH_AUTH_URL")
TWITCH_QUIET = env.flag("QCITY_TWITCH_QUIET")
TWITCH_IGNORE = env.names("QCITY_TWITCH_IGNORE")
TWITCH_REWARDS = env.text("QCITY_TWITCH_REWARDS")
TWITCH_CHEERS = env.text("QCITY_TWITCH_CHEERS")

# The town

MODERATION_EMBEDDER = "agents.llm.embedder.embed_english"
MODERATION_SECOND_OPINION = "agents.llm.opinion.second_opinion"
MODERATION_ALWAYS_ASK = env.flag("QCITY_SECOND_OPINION")  # Otherwise only in towns that chose to be checked by it.
MODERATION_TAKEDOWN = "qcity.engine.takedown.retract"
MODERATION_FREEZE_UNHEARD = "audience.unheard.freeze"
MODERATION_HOLD_AGAIN = "audience.unheard.hold_again"
MODERATION_SCOPES = "qcity.staff.dashboard.figures.town_names"
MODERATION_UNAIRED = "qcity.lab.records.unaired"
TOWN_LOADER = "qcity.engine.townfiles.load_new"

# Operations

QCITY_KEEP = {  # 0 keeps for ever.
    "history": env.count("QCITY_KEEP_HISTORY_DAYS", 90),  # Simulated days, as are the prompts'.
    "prompts": env.count("QCITY_KEEP_PROMPT_DAYS", 7),
    "replies": env.count("QCITY_KEEP_REPLY_DAYS", 90),  # Real days.
}
QCITY_KEEP_EPISODE_DAYS = env.count("QCITY_KEEP_EPISODE_DAYS", 14)  # Real days.
QCITY_EPISODE_HOURS = env.count("QCITY_EPISODE_HOURS", 3)  # Real hours between episodes made unasked; 0 makes none.
QCITY_VIDEO_SERVICE = "qcity.episodes.scenes.dashscope.DashScope"
QCITY_VIDEO_URL = env.keyed_address("QCITY_VIDEO_URL")  # No default: a key works only in its own region.
QCITY_VIDEO_KEY = env.key("QCITY_VIDEO_KEY")
QCITY_VIDEO_MODEL = env.text("QCITY_VIDEO_MODEL", "wan2.2-i2v-flash")
QCITY_VIDEO_RESOLUTION = env.choice("QCITY_VIDEO_RESOLUTION", "720p", "480p", "1080p")
QCITY_VIDEO_VIEW = env.choice("QCITY_VIDEO_VIEW", "2d", "3d")
QCITY_VIDEO_HOSTS = env.hosts("QCITY_VIDEO_HOSTS") or ["aliyuncs.com"]  # Where result links may lead.
QCITY_VIDEO_SECONDS_A_DAY = env.count("QCITY_VIDEO_SECONDS_A_DAY", 60)
QCITY_VIDEO_UNASKED = env.flag("QCITY_VIDEO_UNASKED")
QCITY_METRICS_TOKEN = env.text("QCITY_METRICS_TOKEN")
QCITY_ALERT_URL = env.web_address("QCITY_ALERT_URL")
QCITY_ALERT_PROBE = env.web_address("QCITY_ALERT_PROBE")
QCITY_ALERT_SECONDS = env.count("QCITY_ALERT_SECONDS", 60)
