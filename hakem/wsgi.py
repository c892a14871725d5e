# ruff: noqa: E402
from hakem.import_path import drop_working_folder

drop_working_folder()

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from annotations.language import detect_language
from hakem.bodies import with_plain_bodies
from hakem.logs import guard_web_server

application = with_plain_bodies(get_wsgi_application())
guard_web_server()

# Load these before the server forks, so that no first request waits for them.
get_resolver().check()
detect_language("warm up")
