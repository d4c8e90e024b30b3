"""A client of the action `served`, on rclpy. It logs as `server.py` does.

It sends a goal for each order, one after another, and cancels an odd one at its first feedback.
"""

import argparse
import threading
from typing import Any

import rclpy
from action_msgs.msg import GoalStatus
from rclpy.action.client import ActionClient
from rclpy.node import Node
from rclpy.task import Future
from test_msgs.action import Fibonacci

from server import exit_with_the_test, log

ENDINGS = {
    GoalStatus.STATUS_SUCCEEDED: "succeed",
    GoalStatus.STATUS_CANCELED: "cancel",
    GoalStatus.STATUS_ABORTED: "abort",
}


def wait(node: Node, future: "Future[Any]") -> Any:  # noqa: ANN401 - rclpy's replies have no types
    rclpy.spin_until_future_complete(node, future)
    return future.result()


def carry_out(node: Node, client: "ActionClient[Any, Any, Any]", order: int) -> None:
    feedback: Future[Any] = Future()
    goal = wait(node, client.send_goal_async(Fibonacci.Goal(order=order), feedback.set_result))
    if not goal.accepted:
        log("rejected", order=order)
        return
    result = goal.get_result_async()
    if order % 2 == 1:
        log("feedback", order=wait(node, feedback).feedback.sequence[0])
        log("canceling", order=len(wait(node, goal.cancel_goal_async()).goals_canceling))
    reply = wait(node, result)
    log(ENDINGS[reply.status], order=reply.result.sequence[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--namespace", required=True)
    parser.add_argument("orders", type=int, nargs="+")
    options = parser.parse_args()

    threading.Thread(target=exit_with_the_test).start()
    rclpy.init(args=["--ros-args", "--log-level", "error"])
    node = Node("client", namespace=options.namespace, enable_rosout=False)
    client: ActionClient[Any, Any, Any] = ActionClient(node, Fibonacci, "served")
    log("ready")
    client.wait_for_server()
    for order in options.orders:
        carry_out(node, client, order)


if __name__ == "__main__":
    main()
