<root BTCPP_format="4">
  <BehaviorTree ID="Deliver">
    <Sequence>
      <Condition ID="IsCharged"/>
      <Condition ID="HasParcel"/>
      <Condition ID="IsDoorOpen"/>
      <Action ID="Drive"/>
    </Sequence>
  </BehaviorTree>
</root>
