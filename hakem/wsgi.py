# ruff: noqa: E402
from hakem.import_path import drop_working_folder

drop_working_folder()

from django.core.wsgi import get_wsgi_application

from hakem.bodies import with_plain_bodies
from hakem.logs import guard_web_server
from hakem.preloading import preload

application = with_plain_bodies(get_wsgi_application())
guard_web_server()
preload()
