<root BTCPP_format="4">
  <BehaviorTree ID="Typed">
    <Sequence>
      <Move speed="1" path="1;2.5" mode="3"/>
      <Measure reading="{level}"/>
      <Move speed="{level}" path="{route}" frame="odom" pose="0;1" mode=""/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="InPlace">
    <Sequence>
      <Shorten whole="{word}" part="{word}"/>
      <Shorten whole="abc" part="{=}"/>
      <Bump count="{n}"/>
      <Condition ID="IsBelow" value="{n}" limit="2"/>
      <Detect found="{seen}"/>
      <Detect/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Converting">
    <Sequence>
      <Script code="n := 2; name := 'x'"/>
      <Print text="{n}"/>
      <Print text="{name}"/>
      <Script code="n += 1"/>
      <Move speed="{n}" path="{n_list}"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Controlling">
    <Sequence>
      <Script code="rooms := 'hall;lab'"/>
      <SubTree ID="Visit" places="{rooms}"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Visit">
    <ForEach items="{places}" item="{place}"><Do it="{place}"/></ForEach>
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="Do"><input_port name="it" type="std::string"/></Action>
    <Action ID="Move">
      <input_port name="speed"/>
      <input_port name="path"/>
      <input_port name="frame" default="map"/>
      <input_port name="pose" type="geometry::Pose2D"/>
      <input_port name="mode" type="uint8_t"/>
    </Action>
    <Action ID="Measure"><output_port name="reading" type="double"/></Action>
    <Action ID="Bump"><inout_port name="count" type="int"/></Action>
    <Action ID="Print"><input_port name="text"/></Action>
    <Condition ID="Detect"><output_port name="found" type="bool"/></Condition>
    <Decorator ID="ForEach">
      <input_port name="items" type="std::vector&lt;std::string&gt;"/>
      <output_port name="item"/>
    </Decorator>
  </TreeNodesModel>
</root>
