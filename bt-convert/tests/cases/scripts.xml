<root BTCPP_format="4">
  <BehaviorTree ID="Computing">
    <Sequence>
      <Script code="a := 7; half := a / 2; b := c := (a - 1) * -2 - (3 - 1); a += 0x10; half *= 3"/>
      <Script code="bits := (a &amp; 3 | 8) ^ 1; mask := ~a; between := 1 &lt; a &lt;= 23 &amp;&amp; !(a == b)"/>
      <Script code="name := 'r'; name := name + '{2}'; line := name .. ':' .. a .. ' ' .. half; name += '!'"/>
      <Script code="size := a > 20 ? 'big' : 'small'; between ? yes := 1 : no := 1"/>
      <Script code="close := 0.1 + 0.2 == 0.3; early := name &lt; 's'; digits := '12'; more := digits > 9"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Testing">
    <Sequence>
      <ScriptCondition code="level >= 2 || mode == 'on'"/>
      <ScriptCondition code="checks += 1; checks != 2"/>
      <Do it="a"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Enumerating">
    <Sequence>
      <Script code="color := stop ? RED : GREEN"/>
      <Switch2 variable="{color}" case_1="RED" case_2="GREEN">
        <Do it="red"/>
        <Do it="green"/>
        <Do it="other"/>
      </Switch2>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Gated">
    <Fallback>
      <Do it="a" _failureIf="fail" _successIf="succeed" _skipIf="skip" _while="alive"
          _onSuccess="log += 'S'" _onFailure="log += 'F'" _onHalted="log += 'H'" _post="log += '.'"/>
      <Do it="next"/>
    </Fallback>
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="Do"><input_port name="it" type="std::string"/></Action>
  </TreeNodesModel>
</root>
