from celery import Celery

from hakem.import_path import drop_working_folder

app = Celery("hakem")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
drop_working_folder()
