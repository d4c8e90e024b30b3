<root BTCPP_format="4" main_tree_to_execute="Fetch">
  <BehaviorTree ID="Fetch">
    <Sequence name="fetch a cup">
      <Script code="tries := 0"/>
      <!-- The first grasp often slips. -->
      <RetryUntilSuccessful num_attempts="3">
        <SubTree ID="Grasp" object="cup" _onFailure="tries += 1"/>
      </RetryUntilSuccessful>
      <Action ID="Apologize" _skipIf="tries == 0"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Grasp">
    <Sequence>
      <Locate object="{object}" pose="{pose}"/>
      <Close pose="{pose}" force="2.5"/>
    </Sequence>
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="Locate">
      <input_port name="object" type="std::string">What to look for</input_port>
      <output_port name="pose" type="geometry::Pose"/>
    </Action>
    <Action ID="Close">
      <input_port name="pose"/>
      <input_port name="force"/>
    </Action>
  </TreeNodesModel>
</root>
