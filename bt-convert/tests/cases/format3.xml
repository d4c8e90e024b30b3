<root>
  <BehaviorTree ID="Remapping">
    <Sequence>
      <SetBlackboard output_key="{word}" value="hi"/>
      <SubTree ID="Echo" text="word"/>
      <Echo text="word"/>
      <SubTreePlus ID="Echo" text="word"/>
      <SetBlackboard output_key="text" value="own"/>
      <SubTreePlus ID="Echo" __autoremap="1"/>
      <SubTree ID="Echo" __shared_blackboard="true"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Echo">
    <Action ID="Do" it="{text}"/>
  </BehaviorTree>
  <BehaviorTree ID="OldNames">
    <SequenceStar>
      <Parallel threshold="1">
        <Do it="a"/>
        <Do it="b"/>
      </Parallel>
      <Parallel success_threshold="1" failure_threshold="1">
        <Do it="c"/>
        <Do it="d"/>
      </Parallel>
      <Decorator ID="RetryUntilSuccesful" num_attempts="2">
        <RoundRobin><Do it="e"/></RoundRobin>
      </Decorator>
    </SequenceStar>
  </BehaviorTree>
  <BehaviorTree ID="Checking">
    <BlackboardCheckInt value_A="{n}" value_B="1">
      <BlackboardCheckBool value_A="{on}" value_B="true" return_on_mismatch="SUCCESS">
        <BlackboardCheckString value_A="{name}" value_B="x" return_on_mismatch="RUNNING">
          <BlackboardCheckDouble value_A="{level}" value_B="0.5"><Do it="a"/></BlackboardCheckDouble>
        </BlackboardCheckString>
      </BlackboardCheckBool>
    </BlackboardCheckInt>
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="Do"><input_port name="it" type="std::string"/></Action>
  </TreeNodesModel>
</root>
