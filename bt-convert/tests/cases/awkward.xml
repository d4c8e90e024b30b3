<!-- Names and text that would be code, or would clash with it, if they were copied as they are. -->
<root BTCPP_format="4" main_tree_to_execute="2nd Größe / test">
  <BehaviorTree ID="2nd Größe / test" _description="*/ } fn main() { &#x202E; ```">
    <Sequence name="say &quot;hi&quot;&#10;\ }">
      <!--! not a doc comment
           } compile_error!("comment"); -->
      <Action ID="Status" type="{self}" Type="{Self}" robot="{robot}" _typo="1" _post="slip == 1"/>
      <Action ID="status" text="&quot;); compile_error!(&quot;literal" _collapsed="true"/>
      <Action ID="前进" 速度="{速度}"/>
      <Action ID="StatusNodePorts" size="{0}" other="{?}"/>
      <Typed number="{{many}} or none" out_a="{twice}" out_b="{twice}"/>
      <Typed number="x{y}" out_a="nowhere" _skipIf="twice := 1"/>
      <Script code="lost := pose + 1"/><ScriptCondition code="'{{x}} {y}' == 1"/>
      <Typed pose="{pose}"/>
      <LoopInt queue="{list}" _skipIf="list == ''"><AlwaysSuccess/></LoopInt>
      <Parallel success_count="{needed}"><AlwaysSuccess/></Parallel>
      <ManualSelector><Action ID="Vec" _skipIf="true"/></ManualSelector>
      <TryCatch catch_on_halt="true">
        <Action ID="Vec"/>
        <SubTree ID="Vec"/>
      </TryCatch>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Vec">
    <Action ID="Vec"/>
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="Typed">
      <input_port name="number" type="int">```
        compile_error!("doctest"); [link] &lt;b&gt;</input_port>
      <input_port name="pose" type="ns::Option"/>
      <output_port name="out_a"/>
      <output_port name="out_b"/>
      <output_port name="never"/>
    </Action>
  </TreeNodesModel>
</root>
