import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
application = get_wsgi_application()

# A large page makes tens of thousands of small objects. Collect less often, and never walk over the
# views, which this loads now.
reverse("home")
gc.freeze()
gc.set_threshold(100_000)
