<?xml version="1.0"?>
<!-- What the generator needs in order to make a few of the types that ROS 2's `test_msgs` has. -->
<package format="3">
  <name>test_msgs</name>
  <version>0.0.0</version>
  <buildtool_depend>ament_cmake</buildtool_depend>
</package>
