from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from annotations.language import detect_language

application = get_wsgi_application()

# Load these before the server forks, so that no first request waits for them.
get_resolver().check()
detect_language("warm up")
