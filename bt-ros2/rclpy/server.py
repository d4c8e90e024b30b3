"""The other side of the tests: an action server, services and some topics, on rclpy.

It prints a line `EVENT GOAL ORDER` for each thing that happens to a goal, and exits when its
standard input is closed. The action is `work`, of the type `test_msgs/action/Fibonacci`. A goal's
`order` is how many milliseconds it takes, and its feedback and result hold that number.
"""

import argparse
import os
import sys
import threading
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import rclpy
from action_msgs.srv import CancelGoal
from rclpy.action.server import ActionServer, CancelResponse, GoalResponse, ServerGoalHandle
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.client import Client
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from rclpy.task import Future
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import BatteryState
from std_msgs.msg import Empty, Float32, Int32, String
from test_msgs.action import Fibonacci
from test_msgs.msg import MultiNested
from test_msgs.srv import BasicTypes
from test_msgs.srv import Empty as EmptyService
from unique_identifier_msgs.msg import UUID

# Jazzy's classes take no type arguments.
if TYPE_CHECKING:
    Goal = ServerGoalHandle[Any, Any, Any]
    BaseServer = ActionServer[Any, Any, Any]
else:
    Goal, BaseServer = ServerGoalHandle, ActionServer
STEP_MS = 10


@dataclass
class Options:
    """How the server behaves. Each field is a command-line option."""

    namespace: str = "/"
    answer: str = "accept"  # or "reject"
    answer_ms: int = 0
    ending: str = "succeed"  # or "abort"
    on_cancel: str = "cancel"  # or "refuse", or "succeed"
    cancel_ms: int = 0
    on_new_goal: str = "run-both"  # or "abort-old" as Nav2's navigator, or "abort-both"
    lose_first: str = "nothing"  # or "goal", "result" or "cancel", as a full queue loses a request
    lose_answer: int = 0  # the order of a goal whose acceptance does not arrive
    reject_first: int = 0  # how many goals, as a server that is not active yet
    keep_results_s: int = 900


def log(event: str, goal_id: UUID | None = None, order: int = 0) -> None:
    print(event, "-" if goal_id is None else bytes(goal_id.uuid).hex(), order, flush=True)


class LoggingActionServer(BaseServer):
    """Logs requests as they arrive. rclpy's own callbacks miss a cancel that is early or second."""

    lose_first = "nothing"
    lose_answer = 0
    last_header: Any = None

    def loses(self, request: str, goal_id: UUID) -> bool:
        is_real = request == "goal" or bytes(goal_id.uuid) in self._goal_handles
        if request != self.lose_first or not is_real:
            return False
        self.lose_first = "nothing"
        log(f"lost-{request}", goal_id)
        return True

    async def _execute_goal_request(self, request_header_and_message: tuple[Any, Any]) -> None:
        header, request = request_header_and_message
        log("requested", request.goal_id, request.goal.order)
        if request.goal.order == self.lose_answer:
            # The client takes this for a second answer to the goal before, and drops it.
            header = self.last_header
        self.last_header = header
        if not self.loses("goal", request.goal_id):
            await super()._execute_goal_request((header, request))

    async def _execute_expire_goals(self, expired_goals: tuple[Any, ...]) -> None:
        await super()._execute_expire_goals(expired_goals)
        for goal in expired_goals:
            log("expired", goal.goal_id)

    async def _execute_cancel_request(self, request_header_and_message: tuple[Any, Any]) -> None:
        goal_id = request_header_and_message[1].goal_info.goal_id
        if not self.loses("cancel", goal_id):
            log("cancel-requested", goal_id)
            await super()._execute_cancel_request(request_header_and_message)

    async def _execute_get_result_request(
        self, request_header_and_message: tuple[Any, Any]
    ) -> None:
        if not self.loses("result", request_header_and_message[1].goal_id):
            await super()._execute_get_result_request(request_header_and_message)


class Server(Node):
    def __init__(self, options: Options) -> None:
        super().__init__("server", namespace=options.namespace, enable_rosout=False)
        self.options = options
        self.running: list[Goal] = []
        self.replaced: list[Goal] = []
        # Lets one callback run while another sleeps, so that requests can overtake each other.
        self.group = ReentrantCallbackGroup()
        self.action = LoggingActionServer(
            self,
            Fibonacci,
            "work",
            self.execute,
            callback_group=self.group,
            # rclpy awaits a coroutine here, although its annotation does not say so.
            goal_callback=self.answer_goal,  # type: ignore[arg-type]
            handle_accepted_callback=self.accept,
            cancel_callback=self.answer_cancel,
            result_timeout=options.keep_results_s,
        )
        self.action.lose_answer = options.lose_answer
        self.action.lose_first = options.lose_first
        self.create_service(BasicTypes, "double", self.double, callback_group=self.group)
        self.create_service(EmptyService, "ping", lambda _, response: response)
        self.cancel_client: Client[Any, Any] = self.create_client(
            CancelGoal, "work/_action/cancel_goal"
        )
        self.battery = self.create_publisher(BatteryState, "battery", qos_profile_sensor_data)
        self.time = self.create_publisher(Clock, "/clock", qos_profile_sensor_data)
        latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self.create_publisher(String, "name", latched).publish(String(data="rclpy"))
        # The tests give their orders on these topics.
        self.create_subscription(Empty, "cancel_all", self.cancel_all, 10)
        self.create_subscription(Float32, "set_battery", self.set_battery, 10)
        self.create_subscription(Int32, "set_clock", self.set_clock, 10)
        self.create_subscription(Int32, "say_once", self.say_once, 10)
        self.create_subscription(Int32, "burst", self.burst, 10)
        self.orders = self.create_publisher(Int32, "orders", 1000)
        echo = self.create_publisher(MultiNested, "echo", 10)
        self.create_subscription(MultiNested, "shout", echo.publish, 10)

    async def sleep(self, milliseconds: int) -> None:
        if milliseconds == 0:
            return
        elapsed: Future[None] = Future(executor=self.executor)
        timer = self.create_timer(milliseconds / 1000, lambda: elapsed.set_result(None), self.group)
        await elapsed
        self.destroy_timer(timer)

    async def answer_goal(self, _: Fibonacci.Goal) -> GoalResponse:
        await self.sleep(self.options.answer_ms)
        self.options.reject_first -= 1
        accepts = self.options.answer == "accept" and self.options.reject_first < 0
        return GoalResponse.ACCEPT if accepts else GoalResponse.REJECT

    def accept(self, goal: Goal) -> None:
        log("accepted", goal.goal_id, goal.request.order)
        if self.running and self.options.on_new_goal != "run-both":
            self.replaced += self.running
            if self.options.on_new_goal == "abort-both":
                self.replaced.append(goal)
        self.running.append(goal)
        goal.execute()

    def answer_cancel(self, _: Goal) -> CancelResponse:
        refuses = self.options.on_cancel == "refuse"
        return CancelResponse.REJECT if refuses else CancelResponse.ACCEPT

    async def execute(self, goal: Goal) -> Fibonacci.Result:
        order = goal.request.order
        ending = await self.work(goal)
        self.running.remove(goal)
        # Logged first, so that the log is complete by the time that a client hears.
        log(ending, goal.goal_id, order)
        {"succeed": goal.succeed, "abort": goal.abort, "cancel": goal.canceled}[ending]()
        return Fibonacci.Result(sequence=[order])

    async def work(self, goal: Goal) -> str:
        began = time.monotonic()
        while time.monotonic() < began + goal.request.order / 1000:
            if goal in self.replaced:
                return "abort"
            if goal.is_cancel_requested:
                await self.sleep(self.options.cancel_ms)
                return self.options.on_cancel
            goal.publish_feedback(Fibonacci.Feedback(sequence=[goal.request.order]))
            # A goal that has run for a while is looked at less often, which spares the processor.
            await self.sleep(STEP_MS if time.monotonic() < began + 0.2 else 10 * STEP_MS)
        return self.options.ending

    async def double(
        self, request: BasicTypes.Request, response: BasicTypes.Response
    ) -> BasicTypes.Response:
        """Doubles `int32_value`, after that many milliseconds."""
        log("called", order=request.int32_value)
        await self.sleep(request.int32_value)
        response.int32_value = 2 * request.int32_value
        response.string_value = request.string_value.upper()
        return response

    def cancel_all(self, _: Empty) -> None:
        self.cancel_client.call_async(CancelGoal.Request())

    def set_battery(self, charge: Float32) -> None:
        state = BatteryState(percentage=charge.data, cell_voltage=[3.5, 3.75], serial_number="B-1")
        self.battery.publish(state)

    def say_once(self, number: Int32) -> None:
        topic = self.create_publisher(Int32, f"once_{number.data}", 10)
        while topic.get_subscription_count() == 0:
            time.sleep(0.0001)
        topic.publish(number)

    def burst(self, count: Int32) -> None:
        while self.orders.get_subscription_count() == 0:
            time.sleep(0.001)
        for number in range(count.data):
            self.orders.publish(Int32(data=number))

    def set_clock(self, seconds: Int32) -> None:
        message = Clock()
        message.clock.sec = seconds.data
        message.clock.nanosec = 500_000_000
        self.time.publish(message)


def exit_with_the_test() -> None:
    sys.stdin.read()
    os._exit(0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in vars(Options()).items():
        parser.add_argument("--" + name.replace("_", "-"), type=type(default), default=default)
    options = Options(**vars(parser.parse_args()))

    threading.Thread(target=exit_with_the_test, daemon=True).start()
    # rclpy warns of each request for an unknown goal, which is how a client greets it.
    rclpy.init(args=["--ros-args", "--log-level", "error"])
    server = Server(options)
    log("ready")
    rclpy.spin(server)


if __name__ == "__main__":
    main()
