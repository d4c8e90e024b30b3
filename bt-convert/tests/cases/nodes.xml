<root BTCPP_format="4">
  <BehaviorTree ID="Ordered">
    <Sequence>
      <Fallback>
        <Do it="a"/>
        <AlwaysFailure/>
        <Do it="b"/>
      </Fallback>
      <AlwaysSuccess/>
      <Inverter><Do it="c"/></Inverter>
      <ForceSuccess><Do it="d"/></ForceSuccess>
      <ForceFailure><Do it="e"/></ForceFailure>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Stepwise">
    <AsyncSequence>
      <Do it="a"/>
      <AsyncFallback>
        <Do it="b"/>
        <Do it="c"/>
      </AsyncFallback>
    </AsyncSequence>
  </BehaviorTree>
  <BehaviorTree ID="Reactive">
    <ReactiveSequence>
      <Do it="a"/>
      <ReactiveFallback>
        <Do it="b"/>
        <Do it="c"/>
      </ReactiveFallback>
    </ReactiveSequence>
  </BehaviorTree>
  <BehaviorTree ID="Remembering">
    <SequenceWithMemory>
      <Do it="a"/>
      <Do it="b"/>
    </SequenceWithMemory>
  </BehaviorTree>
  <BehaviorTree ID="Parallels">
    <Fallback>
      <Parallel>
        <Do it="a"/>
        <Do it="b"/>
      </Parallel>
      <Parallel success_count="1">
        <Do it="c"/>
        <Do it="d"/>
      </Parallel>
      <Parallel success_count="-2" failure_count="2">
        <Do it="e"/>
        <Do it="f"/>
        <Do it="g"/>
      </Parallel>
      <ParallelAll max_failures="2">
        <Do it="h"/>
        <Do it="i"/>
      </ParallelAll>
    </Fallback>
  </BehaviorTree>
  <BehaviorTree ID="Branches">
    <Sequence>
      <IfThenElse>
        <Do it="a"/>
        <Do it="b"/>
        <Do it="c"/>
      </IfThenElse>
      <WhileDoElse>
        <Do it="d"/>
        <Do it="e"/>
        <Do it="f"/>
      </WhileDoElse>
      <WhileDoElse>
        <Do it="g"/>
        <Do it="h"/>
      </WhileDoElse>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Catching">
    <TryCatch>
      <Do it="a"/>
      <Do it="b"/>
      <Do it="c"/>
    </TryCatch>
  </BehaviorTree>
  <BehaviorTree ID="Counting">
    <Sequence>
      <Repeat num_cycles="2"><Do it="a"/></Repeat>
      <RetryUntilSuccessful num_attempts="-1"><Do it="b"/></RetryUntilSuccessful>
      <RetryUntilSuccessful num_attempts="{tries}"><Do it="c"/></RetryUntilSuccessful>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Persisting">
    <KeepRunningUntilFailure>
      <Sequence>
        <RunOnce><Do it="a"/></RunOnce>
        <Inverter>
          <RunOnce then_skip="false"><Do it="b"/></RunOnce>
        </Inverter>
        <Do it="c"/>
      </Sequence>
    </KeepRunningUntilFailure>
  </BehaviorTree>
  <BehaviorTree ID="Timing">
    <Sequence>
      <Sleep msec="1500"/>
      <Delay delay_msec="{wait}"><Do it="a"/></Delay>
      <Timeout msec="0"><Do it="b"/></Timeout>
      <Timeout msec="{limit}"><Do it="c"/></Timeout>
      <Timeout msec="100"><Do it="d"/></Timeout>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Navigating">
    <RecoveryNode number_of_retries="2">
      <PipelineSequence>
        <RateController hz="4"><Do it="plan"/></RateController>
        <RateController hz="{hz}"><Do it="smooth"/></RateController>
        <Do it="follow"/>
      </PipelineSequence>
      <RoundRobin>
        <Do it="spin"/>
        <Do it="wait"/>
      </RoundRobin>
    </RecoveryNode>
  </BehaviorTree>
  <BehaviorTree ID="Wrapping">
    <RoundRobin wrap_around="true">
      <Do it="a"/>
      <Do it="b"/>
    </RoundRobin>
  </BehaviorTree>
  <BehaviorTree ID="Switching">
    <Sequence>
      <Switch2 variable="{gear}" case_1="1" case_2="-1">
        <Do it="forward"/>
        <Do it="back"/>
        <Do it="idle"/>
      </Switch2>
      <Switch3 variable="{color}" case_1="red" case_2="dark green" case_3="">
        <Do it="red"/>
        <Do it="green"/>
        <Do it="blank"/>
        <Do it="other"/>
      </Switch3>
      <Switch3 variable="{speed}" case_1="0.5" case_2="{top}" case_3="">
        <Do it="half"/>
        <Do it="top"/>
        <Do it="unused"/>
        <Do it="odd"/>
      </Switch3>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="WideSwitches">
    <Sequence>
      <Switch4 variable="{n}" case_1="1" case_2="2" case_3="3" case_4="4">
        <AlwaysFailure/>
        <AlwaysFailure/>
        <AlwaysFailure/>
        <Do it="case4"/>
        <Do it="default4"/>
      </Switch4>
      <Switch5 variable="{n}" case_1="1" case_2="2" case_3="3" case_4="4" case_5="5">
        <AlwaysFailure/>
        <AlwaysFailure/>
        <AlwaysFailure/>
        <AlwaysFailure/>
        <Do it="case5"/>
        <Do it="default5"/>
      </Switch5>
      <Switch6 variable="{n}" case_1="1" case_2="2" case_3="3" case_4="4" case_5="5" case_6="6">
        <AlwaysFailure/>
        <AlwaysFailure/>
        <AlwaysFailure/>
        <AlwaysFailure/>
        <AlwaysFailure/>
        <Do it="case6"/>
        <Do it="default6"/>
      </Switch6>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Preconditions">
    <Sequence>
      <Fallback>
        <Precondition if="open"><Do it="a"/></Precondition>
        <Do it="b"/>
      </Fallback>
      <Precondition if="open" else="SUCCESS"><Do it="c"/></Precondition>
      <Fallback>
        <Precondition if="open" else="SKIPPED"><Do it="d"/></Precondition>
        <Do it="e"/>
      </Fallback>
      <Precondition if="open" else="RUNNING"><Do it="f"/></Precondition>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Looping">
    <Fallback>
      <LoopInt queue="1;2" value="{int}" if_empty="FAILURE"><Do it="{int}"/></LoopInt>
      <LoopBool queue="true" value="{flag}" if_empty="SKIPPED"><Do it="{flag}"/></LoopBool>
      <LoopDouble queue="0.5" value="{real}"><Do it="{real}"/></LoopDouble>
    </Fallback>
  </BehaviorTree>
  <BehaviorTree ID="Draining">
    <LoopString queue="{jobs}" value="{job}" if_empty="RUNNING"><Do it="{job}"/></LoopString>
  </BehaviorTree>
  <BehaviorTree ID="Watching">
    <ReactiveSequence>
      <Script code="x += step"/>
      <Fallback>
        <Sequence>
          <WasEntryUpdated entry="{x}"/>
          <Do it="updated"/>
        </Sequence>
        <Do it="same"/>
      </Fallback>
      <SkipUnlessUpdated entry="x"><Do it="a"/></SkipUnlessUpdated>
      <WaitValueUpdate entry="{x}"><Do it="b"/></WaitValueUpdate>
    </ReactiveSequence>
  </BehaviorTree>
  <BehaviorTree ID="Setting">
    <Sequence>
      <SetBlackboard output_key="n" value="7"/>
      <SetBlackboard output_key="copy" value="{n}"/>
      <SetBlackboard output_key="word" value="hello"/>
      <Do it="{copy}"/>
      <Do it="{word}"/>
      <UnsetBlackboard key="word"/>
    </Sequence>
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="Do"><input_port name="it" type="std::string"/></Action>
  </TreeNodesModel>
</root>
