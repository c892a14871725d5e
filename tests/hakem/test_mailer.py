from django.core.mail import mailers

from hakem.mailer import from_url


def test_a_mail_url_configures_djangos_smtp_backend(settings):
    settings.MAILERS = {"default": from_url("smtp+tls://some%40one:p%2Fw@mail.invalid:587/")}
    smtp = mailers.default
    assert (smtp.host, smtp.port, smtp.use_tls, smtp.timeout) == ("mail.invalid", 587, True, 10)
    assert (smtp.username, smtp.password) == ("some@one", "p/w")
