"""The code flow of OAuth, with any parameter replaced, or left out by null."""

import base64
import hashlib

import httpx2

VERIFIER = "a-verifier-that-is-long-enough-for-the-specification"


async def sign_in(context, origin, authorize, token):
    def given(**params):
        return {name: value for name, value in params.items() if value is not None}

    challenge = base64.urlsafe_b64encode(hashlib.sha256(VERIFIER.encode()).digest()).decode().rstrip("=")
    both = {"client_id": "client-1", "redirect_uri": "http://127.0.0.1:2/back", "resource": f"{origin}/mcp"}
    first = {"response_type": "code", "code_challenge": challenge, "code_challenge_method": "S256"}
    async with httpx2.AsyncClient(base_url=origin, trust_env=False) as client:
        redirect = await client.get("/authorize", params=given(**both | first | authorize))
        code = httpx2.URL(redirect.headers.get("location", "")).params.get("code")
        second = {"grant_type": "authorization_code", "code": code, "code_verifier": VERIFIER}
        return (await client.post("/token", data=given(**both | second | token))).json()
