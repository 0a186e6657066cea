"""A certificate authority for one session. Its key stays in memory."""

import base64
import hashlib
import ssl
from collections.abc import Mapping
from pathlib import Path

import trustme
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

# Each of these replaces the roots that a client trusts, so its file has the usual ones too.
_BUNDLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO")
_ADDITIONS = ("NODE_EXTRA_CA_CERTS", "DENO_CERT")


def _read(path: str | None) -> str:
    return Path(path).read_text(encoding="ascii", errors="ignore") if path and Path(path).is_file() else ""


def _system_roots() -> str:
    in_a_file = _read(ssl.get_default_verify_paths().cafile)  # Windows has a store instead
    return in_a_file or "".join(map(ssl.DER_cert_to_PEM_cert, ssl.create_default_context().get_ca_certs(True)))


class Authority:
    def __init__(self) -> None:
        self._authority = trustme.CA(organization_name="e2e")
        self._contexts: dict[str, ssl.SSLContext] = {}
        self.certificate = self._authority.cert_pem.bytes().decode()

    @property
    def key_digest(self) -> str:
        """As Chromium's `--ignore-certificate-errors-spki-list` takes it."""
        key = x509.load_pem_x509_certificate(self.certificate.encode()).public_key()
        digest = hashlib.sha256(key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo))
        return base64.b64encode(digest.digest()).decode()

    def serving(self, host: str) -> ssl.SSLContext:
        if host not in self._contexts:
            leaf = self._authority.issue_cert(host)
            # Chromium looks for the digest among the certificates that are sent, so ours is sent too.
            chain = [self.certificate.encode()]
            leaf = trustme.LeafCert(leaf.private_key_pem.bytes(), leaf.cert_chain_pems[0].bytes(), chain)
            context = self._contexts[host] = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.set_alpn_protocols(["http/1.1"])
            leaf.configure_cert(context)
        return self._contexts[host]

    def variables(self, env: Mapping[str, str], folder: Path) -> dict[str, str]:
        """They make clients trust it, besides what they would trust with `env`."""
        roots = _system_roots()
        texts = {name: _read(env.get(name)) or roots for name in _BUNDLES}
        texts |= {name: _read(env.get(name)) for name in _ADDITIONS}
        files = {}
        for text in set(texts.values()):
            files[text] = folder / f"trusted-{hashlib.sha256(text.encode()).hexdigest()[:8]}.pem"
            if not files[text].exists():
                files[text].write_text(f"{text}\n{self.certificate}", encoding="ascii")
        return {name: str(files[text]) for name, text in texts.items()}
