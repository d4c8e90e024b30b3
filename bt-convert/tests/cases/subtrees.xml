<root BTCPP_format="4">
  <BehaviorTree ID="Remapping">
    <Sequence>
      <Script code="n := 10; step := 100; total := 1000"/>
      <SubTree ID="Add" total="{n}" step="1"/>
      <SubTree ID="Add" total="5" step="{n}"/>
      <SubTree ID="Add" total="{=}"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Add">
    <Sequence>
      <RunOnce><Script code="n := 0"/></RunOnce>
      <Script code="total += step; n += 1"/>
      <Do it="{total}"/>
      <Do it="{n}"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Sharing">
    <Sequence>
      <Script code="shared := 1; _own := 1; moved := 1; elsewhere := 1"/>
      <SubTree ID="Between" _autoremap="true" moved="{elsewhere}"/>
      <SubTree ID="Double"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Between">
    <SubTree ID="Double" _autoremap="true"/>
  </BehaviorTree>
  <BehaviorTree ID="Double">
    <Sequence>
      <Script code="shared *= 2; _own := 5; moved *= 3; @calls += STEP"/>
      <Do it="{_own}"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Aliasing">
    <Sequence>
      <Script code="x := 1"/>
      <SubTree ID="WriteThenRead" source="{x}" target="{x}"/>
      <SubTree ID="WriteThenRead" source="{x}" target="{y}"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="WriteThenRead">
    <Sequence>
      <Script code="target := source + 1"/>
      <Do it="{source}"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Skipping">
    <Sequence>
      <Fallback>
        <SubTree ID="Maybe" _autoremap="true"/>
        <Do it="instead"/>
      </Fallback>
      <SubTree ID="Maybe" _autoremap="true"/>
      <Do it="last"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Maybe">
    <Do it="maybe" _skipIf="skip"/>
  </BehaviorTree>
  <BehaviorTree ID="Waiting">
    <SubTree ID="Nap"/>
  </BehaviorTree>
  <BehaviorTree ID="Nap">
    <Sleep msec="10"/>
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="Do"><input_port name="it" type="std::string"/></Action>
    <SubTree ID="Add"><input_port name="step" default="7"/></SubTree>
  </TreeNodesModel>
</root>
