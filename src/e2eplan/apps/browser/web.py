"""A web app in Chromium."""

import asyncio
import json
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote, urljoin

from playwright.async_api import Download, Error, Page, Playwright

from e2eplan.apps.browser.app import WindowApp
from e2eplan.apps.browser.chromium_flags import chromium_flags
from e2eplan.apps.browser.clipboard import PrivateClipboard
from e2eplan.apps.browser.host import WindowHost
from e2eplan.apps.browser.spec import WebSpec
from e2eplan.apps.core.errors import counting_repeats
from e2eplan.apps.core.scripts import linked
from e2eplan.base.errors import Blocked, Failure, unknown
from e2eplan.fixtures.serving import Served, serve
from e2eplan.language.compare import shortened
from e2eplan.system.binaries import find_chromium
from e2eplan.system.processes import spawn

_FEATURES_OFF = (
    *(
        "Translate",
        "OptimizationHints",
        "MediaRouter",
        "NetworkTimeServiceQuerying",
        "AimEnabled",
        "PreconnectToSearch",
    ),
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup"),  # a renderer for an address bar that nobody sees
    *("HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "PaintHolding"),
    "RenderDocument",  # or a reload would begin V8's code coverage anew
    "IsolateSandboxedIframes",  # in a process of its own, a `srcdoc` frame would run its scripts before ours
)
_FLAGS = (
    *("--no-first-run", "--no-default-browser-check", "--disable-sync", "--disable-default-apps", "--disable-quic"),
    *("--disable-extensions", "--disable-breakpad", "--no-pings", "--disable-domain-reliability"),
    *("--disable-field-trial-config", f"--disable-features={','.join(_FEATURES_OFF)}", "--no-startup-window"),
    # What Playwright counts on in a browser that it launches itself.
    *("--disable-back-forward-cache", "--disable-popup-blocking", "--disable-hang-monitor"),
    *("--disable-ipc-flooding-protection", "--force-color-profile=srgb"),
    # Only WebGL is emulated. Drawing the whole page through an emulated GPU takes far more processor time.
    *("--disable-gpu", "--enable-unsafe-swiftshader"),
)


class WebApp(WindowApp):
    spec: WebSpec

    def __init__(self, spec: WebSpec, host: WindowHost, env: dict[str, str]) -> None:
        super().__init__(spec, host, env)
        self._served: Served | None = None
        self._origin = ""

    def log_tail(self, lines: int) -> list[str]:
        """What the browser prints is not the app's."""
        logged = [shortened(it["text"], 300) for it in self.events.console if it["level"] != "error"]
        return counting_repeats(logged)[-lines:] if self.is_up else super().log_tail(lines)

    async def _address(self) -> str:
        web: Any = self.spec.web
        if not isinstance(web, Path):
            return str(web)
        if not web.exists():
            raise Blocked(f"there is no app at {web}; build it first")
        from starlette.applications import Starlette
        from starlette.routing import Mount
        from starlette.staticfiles import StaticFiles

        files = StaticFiles(directory=web if web.is_dir() else web.parent, html=True, follow_symlink=True)
        self._served = self._served or await serve(Starlette(routes=[Mount("/", files)]))
        self.served_at = self._served.url
        return f"{self.served_at}/{'' if web.is_dir() else quote(web.name)}"

    def _settings(self, playwright: Playwright) -> dict[str, Any]:
        spec = self.spec
        if spec.device and spec.device not in playwright.devices:
            raise Failure(unknown("device", spec.device, playwright.devices), at=spec.at("device"))
        settings = dict(playwright.devices[spec.device]) if spec.device else {}
        settings.pop("default_browser_type", None)
        if self.host.proxy:
            settings["proxy"] = self.host.proxy.for_playwright
        if spec.viewport:
            settings["viewport"] = {"width": spec.viewport[0], "height": spec.viewport[1]}
        settings |= {"color_scheme": spec.color_scheme, "locale": spec.locale, "timezone_id": spec.timezone}
        return settings | {"storage_state": self._storage()}

    @property
    def _storage_file(self) -> Path:
        return self.host.sandbox.user_data / "web-storage.json"

    def _storage(self) -> Any:
        """The cookies and storage of the last launch with this user data, which may have had another port."""
        if not self._storage_file.exists():
            return None
        origin, storage = json.loads(self._storage_file.read_bytes())
        for kept in storage["origins"]:
            kept["origin"] = self._origin if kept["origin"] == origin else kept["origin"]
        return storage

    async def start(self) -> None:
        desktop = self.host.desktop
        url, playwright = await asyncio.gather(self._address(), desktop.playwright())
        self._origin = urljoin(url, "/").rstrip("/")
        binary = find_chromium(playwright.chromium.executable_path)
        screen = await desktop.display.environment() if desktop.headed else {}
        if desktop.headed:  # a headless browser has a clipboard of its own
            self.events.clipboard = PrivateClipboard(self.host.sandbox)
        flags = [*chromium_flags(self.host.sandbox.user_data), *_FLAGS, *([] if desktop.headed else ["--headless"])]
        flags += self.host.proxy.chromium_flags("browser") if self.host.proxy else []
        process = await spawn([str(binary), *flags, *self.spec.args], env=screen | self.env, cwd=self.cwd)
        browser = await self.connect(self.follow_chromium(process))
        context = await browser.new_context(
            permissions=["clipboard-read", "clipboard-write"], **self._settings(playwright)
        )
        await context.add_init_script(linked("allowNotifications()", "apps/browser/web"))
        await self.watch(context)
        try:
            response = await (await context.new_page()).goto(url, wait_until="domcontentloaded", timeout=0)
        except Error as error:
            raise Failure(f"cannot open the app: {error.message.splitlines()[0].removeprefix('Page.goto: ')}") from None
        if response and not response.ok:
            raise Failure(f"cannot open the app: {url} answers {response.status}")
        await self.first_window()

    async def identify(self, page: Page, target_id: str) -> None:
        page.on("download", lambda download: self.background(self._save(download)))
        await super().identify(page, target_id)

    async def _save(self, download: Download) -> None:
        armed, name = self.host.answers["save"], download.suggested_filename
        path = armed.popleft().reply if armed else str(self.host.sandbox.downloads / name)
        try:
            await (download.save_as(path) if path else download.cancel())
            state = "completed" if path else "cancelled"
        except Error:
            state = "interrupted"
        self.events.caught("download", {"url": download.url[:2000], "name": name, "path": path, "state": state})

    async def shut_down(self, way: str, seconds: float) -> bool:
        if self.windows.context and self.is_up:
            storage = await self.windows.context.storage_state(indexed_db=True)
            self._storage_file.write_text(json.dumps([self._origin, storage]), encoding="utf-8")
            await self._warn_of_losses()
        return await super().shut_down("kill", seconds)

    async def _warn_of_losses(self) -> None:
        with suppress(Error, Failure):  # with no page of its own left, there is nobody to ask
            lost = await (await self.page()).evaluate(linked("uncarried", "apps/browser/web"))
            if lost and not self.host.allows(words := f"the next launch of this web app lacks {', '.join(lost)}"):
                self.host.warn(f"{words}; if that does not matter, list it under `allow_errors`")

    async def ask_to_quit(self) -> bool:
        return False  # the page has nothing to learn from the browser's exit

    async def stop(self, *, gently: bool) -> None:
        await super().stop(gently=gently)
        if self._served:
            await self._served.stop()
