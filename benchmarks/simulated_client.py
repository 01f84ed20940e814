"""A client that sends what a browser would. It uses Streamlit's private protobuf protocol, as of release 1.69."""

import asyncio
import json
import random
import re
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from urllib.parse import parse_qsl, urlencode
from urllib.request import ProxyHandler, Request, build_opener

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.BidiComponent_pb2 import BidiComponent
from streamlit.proto.ButtonGroup_pb2 import ButtonGroup
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from pages.course.lessons import home_figure
from pages.course.registry import LESSONS
from pages.playground.parameters import FIGURE_SETTINGS, K
from pages.playground.presets import PRESETS
from pages.state.freeform_parameters import DRAWING, MAX_POINTS
from pages.state.parameters import PointSetting, Setting, Slider
from pages.ui.url_state import MARKER_PARAMETER

SETTINGS_BY_SCENE: dict[str, Sequence[Setting]] = {
    **{f"{path}-{name}": step.settings for path, lesson in LESSONS.items() for name, step in lesson.steps.items()},
    "start": [home_figure.K, home_figure.QUERY],
    "draw": [K, PRESETS["moons"].query, DRAWING],
}
ACTION_WEIGHTS = {"drag": 10, "answer": 3, "choice": 3, "next": 2, "new seed": 2}  # among those that a page offers
ACTION_BY_KEY_PREFIX = {"answer": "answer", "show": "answer", "next": "next", "seed": "new seed", "another": "new seed"}
MODEL_SELECTION_STAGE_INDEX = 4
OPENER = build_opener(ProxyHandler({}))


def download_assets(url: str) -> int:
    """Fetch the index page and the files that it links, as on a first visit, and return the files' size in bytes."""
    html = OPENER.open(Request(url, headers={"Accept": "text/html"})).read().decode()
    paths = re.findall(r'"\./((?:static|modules-\w+)/.+?)"', html)
    requests = (Request(f"{url}/{path}", headers={"Accept-Encoding": "gzip"}) for path in paths)
    return sum(len(OPENER.open(request).read()) for request in requests)


@asynccontextmanager
async def connect_client(url: str, page_path: str, query: str = "", seed: int = 0) -> AsyncIterator[SimulatedClient]:
    """Yield a client whose page has run once. `seed` determines its random actions."""
    socket_url = url.replace("http", "ws")
    open_socket = partial(connect, max_size=None, proxy=None, open_timeout=120, ping_interval=None)
    async with AsyncExitStack() as exit_stack:
        stream = open_socket(f"{socket_url}/_stcore/stream", subprotocols=[Subprotocol("streamlit")])
        client = SimulatedClient(url, await exit_stack.enter_async_context(stream), page_path, query, seed)
        await client.rerun()
        if page_path == "playground":
            client.live_socket = await exit_stack.enter_async_context(open_socket(f"{socket_url}/live"))
        yield client


def _build_selection(group: ButtonGroup, option: ButtonGroup.Option) -> WidgetState:
    state = WidgetState(id=group.id)
    state.string_array_value.data.append(option.content)
    return state


class SimulatedClient:
    """One Streamlit session. `errors` lists the routes that failed."""

    live_socket: ClientConnection  # only in the playground

    def __init__(self, url: str, socket: ClientConnection, page_path: str, query: str, seed: int) -> None:
        self.rng = random.Random(seed)
        self.errors: list[str] = []
        self._url = url
        self._socket = socket
        self._page_path = page_path
        self._query = query
        self._page_hash = ""
        self._session_id = ""
        self._cached_hashes: set[str] = set()  # of the large messages that a browser would have cached
        self._elements: dict[tuple[int, ...], Element] = {}  # by delta path
        self._pending_values: dict[str, object] = {}  # settings changed on the figure since the last rerun
        self._drawn_points: list[object] = []

    async def rerun(self, widget_state: WidgetState | None = None) -> None:
        """Request a rerun with `widget_state` and the pending values, and wait for it to finish."""
        request = BackMsg()
        state = request.rerun_script
        state.page_name = self._page_path
        state.page_script_hash = self._page_hash
        state.query_string = self._query
        state.context_info.url = f"http://127.0.0.1/{self._page_path}"
        state.cached_message_hashes.extend(self._cached_hashes)
        if widget_state:
            state.widget_states.widgets.append(widget_state)
        if self._pending_values and (bridge := self._find_state_bridge()):
            move = {"values": self._pending_values, "stamp": time.time(), "visit": json.loads(bridge.json)["visit"]}
            state.widget_states.widgets.append(WidgetState(id=bridge.id, json_value=json.dumps({"move": move})))
        await self._socket.send(request.SerializeToString())
        self._elements = {}
        self._cached_hashes = set()
        self._pending_values = {}
        while True:
            message = ForwardMsg.FromString(await self._socket.recv(decode=False))
            self._handle_message(message)
            if message.HasField("script_finished") and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return

    def _handle_message(self, message: ForwardMsg) -> None:
        message_type = message.WhichOneof("type")
        element = message.delta.new_element
        if message.metadata.cacheable or message_type == "ref_hash":
            self._cached_hashes.add(message.ref_hash or message.hash)
        if message_type == "navigation":
            self._page_hash = message.navigation.page_script_hash
        elif message_type == "new_session":
            self._session_id = message.new_session.initialize.session_id
        elif message_type == "page_info_changed":
            self._query = message.page_info_changed.query_string
        elif message_type == "page_not_found" or "Something went wrong" in element.html.body:
            self.errors.append(f"{self._page_path}?{self._query}")
        elif message_type == "delta":
            self._elements[tuple(message.metadata.delta_path)] = element

    def _find_state_bridge(self) -> BidiComponent | None:
        """Return the component that carries a figure's settings to the server, if the page has a figure."""
        components = (element.bidi_component for element in self._elements.values())
        return next((component for component in components if component.component_name == "knn_link"), None)

    async def perform_random_action(self) -> str | None:
        """Perform one of the actions that the page offers, and return its name. Return None if it offers none."""
        states_by_action: dict[str, list[WidgetState]] = defaultdict(list)
        for element in self._elements.values():
            if widget_action := self._get_widget_action(element):
                action, state = widget_action
                states_by_action[action].append(state)
        actions = list(states_by_action)
        if draggable_settings := self._list_draggable_settings():
            actions.insert(0, "drag")
        if not actions:
            return None
        (action,) = self.rng.choices(actions, [ACTION_WEIGHTS[action] for action in actions])
        if action == "drag":
            return await self._drag_setting(self.rng.choice(draggable_settings))
        if action == "new seed":
            await self.request_new_seed()
        else:
            await self.rerun(self.rng.choice(states_by_action[action]))
        return action

    async def request_new_seed(self) -> None:
        """Rerun with a random seed. The button would give every client the same one, and so a cache hit."""
        parameters = {name: value for name, value in parse_qsl(self._query) if name != MARKER_PARAMETER}
        self._query = urlencode(parameters | {"seed": self.rng.randrange(10**6)})
        await self.rerun()

    def _get_widget_action(self, element: Element) -> tuple[str, WidgetState] | None:
        """Return the action that `element` offers and the widget state that performs it, or None."""
        button = element.button
        group = element.button_group
        key = (button.id or group.id).split("-", 2)[-1]
        if button.id and not button.disabled and (action := ACTION_BY_KEY_PREFIX.get(key.split("-")[0])):
            return action, WidgetState(id=button.id, trigger_value=True)
        if key.startswith("steps"):
            # Return from the recap to the first step, or the class would stop requesting the expensive steps.
            return ("next", _build_selection(group, group.options[0])) if "step=recap" in self._query else None
        return ("choice", _build_selection(group, self.rng.choice(group.options))) if group.id else None

    def _list_draggable_settings(self) -> list[Setting]:
        if not (bridge := self._find_state_bridge()):
            return []
        settings = SETTINGS_BY_SCENE.get(json.loads(bridge.json)["scene"], [])
        return [setting for setting in settings if setting.is_board_controlled]

    async def _drag_setting(self, setting: Setting) -> str:
        """Give `setting` a random value, and return the action's name. Only a drawn point sends a request."""
        if isinstance(setting, Slider):
            self._pending_values[setting.name] = self.rng.randrange(len(setting.values))
        elif isinstance(setting, PointSetting):
            self._pending_values[setting.name] = [self.rng.uniform(*limits) for limits in setting.window]
        elif setting is DRAWING:
            await self.draw_point()
            return "drawn point"
        return "drag"

    async def draw_point(self) -> None:
        """Add a random point as a click does, and wait for one exact frame from the live socket."""
        if DRAWING.name not in self._pending_values:
            bridge = self._find_state_bridge()
            assert bridge is not None
            server_points = json.loads(bridge.json)["values"][DRAWING.name]
            self._drawn_points = list(server_points or PRESETS["moons"].generate_points(1))
        new_point = [self.rng.randrange(1000), self.rng.randrange(700), self.rng.randrange(3)]
        self._drawn_points = [*self._drawn_points, new_point][-MAX_POINTS:]
        self._pending_values[DRAWING.name] = self._drawn_points
        parameters = dict(parse_qsl(self._query))
        request = {
            "settings": [parameters[setting.name] for setting in FIGURE_SETTINGS],
            "points": self._drawn_points,
            "frame": 4,
            "rough": False,
        }
        await self.live_socket.send(json.dumps(request))
        await self.live_socket.recv()

    async def click_button(self, key: str) -> None:
        buttons = (element.button for element in self._elements.values())
        button = next(button for button in buttons if button.id.endswith(f"-{key}"))
        await self.rerun(WidgetState(id=button.id, trigger_value=True))

    async def select_lab_stage(self, index: int) -> None:
        groups = (element.button_group for element in self._elements.values())
        stage_bar = next(group for group in groups if "-steps-" in group.id)
        await self.rerun(_build_selection(stage_bar, stage_bar.options[index]))

    async def upload_csv(self, content: bytes) -> None:
        file_id = f"file{self.rng.randrange(10**9)}"
        await asyncio.to_thread(self._put_file, file_id, content)
        uploader_ids = (element.file_uploader.id for element in self._elements.values())
        state = WidgetState(id=next(filter(None, uploader_ids)))
        state.file_uploader_state_value.uploaded_file_info.add(name="table.csv", size=len(content), file_id=file_id)
        await self.rerun(state)

    def _put_file(self, file_id: str, content: bytes) -> None:
        cookie = OPENER.open(f"{self._url}/_stcore/health").headers["set-cookie"].split(";")[0]
        headers = {
            "Cookie": cookie,
            "X-Xsrftoken": cookie.partition("=")[2],
            "Content-Type": "multipart/form-data; boundary=boundary",
        }
        part_header = b'--boundary\r\nContent-Disposition: form-data; name="file"; filename="table.csv"\r\n\r\n'
        body = part_header + content + b"\r\n--boundary--\r\n"
        upload_url = f"{self._url}/_stcore/upload_file/{self._session_id}/{file_id}"
        OPENER.open(Request(upload_url, body, headers, method="PUT")).close()

    async def cross_validate_csv(self, content: bytes) -> None:
        """Upload a table to the lab, accept its suggested target, and wait for the error curve."""
        await self.upload_csv(content)
        await self.click_button("onward")
        await self.select_lab_stage(MODEL_SELECTION_STAGE_INDEX)
        if not self._find_state_bridge():
            self.errors.append(f"No error curve at {self._page_path}?{self._query}")
