"""A Django site in one module: settings, a form and its views. All of its data is invented.

It prints its port, and then serves until it is stopped.
"""
import os
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server
from socket import SHUT_RDWR
from socketserver import ThreadingMixIn

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.wsgi import get_wsgi_application
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template import engines
from django.urls import path

settings.configure(
    SECRET_KEY=os.urandom(16).hex(),
    ALLOWED_HOSTS=["*"],
    USE_X_FORWARDED_HOST=True,
    ROOT_URLCONF=__name__,
    MIDDLEWARE=[
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
    ],
    MESSAGE_STORAGE="django.contrib.messages.storage.cookie.CookieStorage",
    TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates"}],
)

PAGE = """<!doctype html><html lang="en"><head><title>Guestbook</title></head><body>
{% if notices %}<ul class="messages">
{% for notice in notices %}<li class="{{ notice.tags }}">{{ notice }}</li>{% endfor %}
</ul>{% endif %}
<main><h1>Guestbook</h1>{% if entry %}<p>{{ entry }}</p>{% else %}
<form id="sign" method="post">{% csrf_token %}
{% if layout == "table" %}<table>{{ form.as_table }}</table>{% else %}{{ form.as_p }}{% endif %}
<button>Sign</button></form>{% endif %}</main></body></html>"""

entries = []
posts = []


class EntryForm(forms.Form):
    name = forms.CharField()
    email = forms.EmailField()
    text = forms.CharField(widget=forms.Textarea)

    def clean_email(self):
        if self.cleaned_data["email"].endswith(".invalid"):
            raise forms.ValidationError("No mail reaches that address.")
        return self.cleaned_data["email"]

    def clean(self):
        if self.cleaned_data.get("name") == self.cleaned_data.get("text"):
            raise forms.ValidationError("Write more than your name.")


def page(request, **context):
    context["notices"] = list(messages.get_messages(request))
    return HttpResponse(engines["django"].from_string(PAGE).render(context, request))


def sign(request):
    form = EntryForm(request.POST or None)
    if request.method == "POST":
        posts.append(request.POST["text"])
    if not form.is_valid():
        return page(request, form=form, layout=request.GET.get("layout"))
    entries.append(form.cleaned_data["text"])
    if form.cleaned_data["name"] == "Drop":
        request.META["connection"].shutdown(SHUT_RDWR)
    messages.success(request, "Your entry is in the book.")
    return redirect(f"/entries/{len(entries)}")


urlpatterns = [
    path("", sign),
    path("entries/<int:number>", lambda request, number: page(request, entry=entries[number - 1])),
    path("posts", lambda request: JsonResponse(posts, safe=False)),
]


class Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True


class Handler(WSGIRequestHandler):
    def get_environ(self):
        return {**super().get_environ(), "connection": self.connection}


server = make_server("127.0.0.1", 0, get_wsgi_application(), Server, Handler)
print(server.server_port, flush=True)
server.serve_forever()
