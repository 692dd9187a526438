"""The tray's own certificate. It is kept, so that a phone that has accepted it is not warned again."""

import ipaddress
import ssl
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from dicetray_core.errors import SettingsError
from dicetray_core.files import write_safely
from dicetray_firmware.web.addresses import WebError
from dicetray_messages import message_of, say

FILE = "certificate.pem"
LIFETIME = timedelta(days=820)
"""Safari refuses a certificate that lasts more than 825 days."""


def tls_context(data: Path, names: Collection[str]) -> ssl.SSLContext:
    """Load the folder's certificate. One that is missing, damaged or expired is made anew, for `names`."""
    path, context = data / FILE, ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    with suppress(OSError, ValueError):
        if x509.load_pem_x509_certificate(path.read_bytes()).not_valid_after_utc > datetime.now(UTC):
            context.load_cert_chain(path)
            return context
    try:
        write_safely(path, _self_signed(names), private=True)
    except SettingsError as error:
        raise WebError(say("{cause}; a phone's camera needs that file", cause=message_of(error))) from None
    context.load_cert_chain(path)
    return context


def _self_signed(names: Collection[str]) -> bytes:
    """Make a certificate and its key, as PEM. It is no authority, so it cannot vouch for other sites."""
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "dicetray")])
    start = datetime.now(UTC) - timedelta(days=1)
    alternatives = [_alternative_name(name) for name in sorted(names) if name.isascii()]
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + LIFETIME)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.SubjectAlternativeName(alternatives), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(pem) + secret


def _alternative_name(name: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(name))
    except ValueError:
        return x509.DNSName(name)
