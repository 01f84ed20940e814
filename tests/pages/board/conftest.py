import json
import subprocess

import pytest

from pages.board.serialization import to_json_value
from tests.support.paths import ROOT

NODE_SCRIPT = """
import { text } from "node:stream/consumers";
const [moduleUrl, functionName] = process.argv.slice(1);
const module = await import(moduleUrl);
const decodeNonFinite = (_, value) => (value?.number ? Number(value.number) : value);
const calls = JSON.parse(await text(process.stdin), decodeNonFinite);
console.log(JSON.stringify(calls.map((args) => module[functionName](...args))));
"""


@pytest.fixture(scope="session")
def node_runner():
    """A function that calls an export of a board script in Node.js, once for each tuple of arguments."""

    def call_in_node(file_name, function_name, calls):
        module_url = (ROOT / "pages" / "board" / "web" / file_name).as_uri()
        command = ["node", "--input-type=module", "--eval", NODE_SCRIPT, module_url, function_name]
        return json.loads(
            subprocess.check_output(command, input=json.dumps(to_json_value(calls, bytearray())).encode())
        )

    return call_in_node
