<?xml version="1.0"?>
<!-- The generator also wraps each action as ROS 1 did, for which it needs this package. -->
<package format="3">
  <name>std_msgs</name>
  <version>0.0.0</version>
  <buildtool_depend>ament_cmake</buildtool_depend>
</package>
