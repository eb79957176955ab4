// Package pitfalls tests the ways in which planning part of a root module can go wrong. Each test sets one up, shows
// what the engine does with it unaided, and then checks the outcome with the built binary. `make system` runs them.
//
// Concurrency, between plans of one snapshot. For pull requests, see the scenarios in e2e/testdata/resources.
//
//	A targeted plan reverts its context                  TestContextIsNotReverted
//	A branch lacks what another has applied              TestWhatABranchLacksIsNotDestroyed
//	A dependent appears after the plan                   TestAPhantomDependentStopsThePlanThatMissedIt
//	Two changes matter only together                     TestWriteSkewIsAConflict
//	                                                     TestAnAddressThatDoesNotExistYetIsLocked
//	A no-op writes to the state                          TestWhatANoOpWritesIsKept
//	                                                     TestFieldsOfAnotherEngineSurviveOutsideTheScope
//
// Finding the scope:
//
//	State and plan JSON lack edges                       TestEdgesThatNeitherStateNorPlanHoldsAreFollowed
//	Locals, variables, files and modules are inputs      TestEveryKindOfInputSeedsItsReaders
//	                                                     TestAVariableOutsideTheSliceCanStillBeGiven
//	A deletion needs its provider block                  TestProviderBlocksStayAndSeedTheirResources
//	A provider's new schema strands old rows             TestAProviderUpgradeSeedsAllItsResources
//	Init drops unused providers from the lock file       TestTheLockFileKeepsAProviderThatTheSliceDoesNotUse
//	A missed trigger never fires again                   TestReplaceTriggeredByIsAnEdge
//	depends_on a module defers data sources              TestDependsOnAModuleReachesAllThatIsInIt
//	create_before_destroy is inherited                   TestCreateBeforeDestroyComesFromDependents
//	Configuration and state are pruned differently       TestDeletedBlocksAreDestroyedAndNothingElse
//	moved, removed and import are pruned, or pending     TestMovedRemovedAndImportTravelWithTheirAddresses
//	                                                     TestTheMoveThatCountImpliesBlocksNoOtherChange
//	count becomes for_each                               TestCountToForEachPlansTheWholeBlock
//
// Merging:
//
//	Outputs go stale, null or missing                    TestRootOutputsAreMergedOneByOne
//	                                                     TestAnOutputThatGathersResourcesJoinsNoChanges
//	A data source has a new result                       TestAChangedDataSourcePromotesTheContextThatReadsIt
//	Context has drifted                                  TestDriftInContextPromotesIt
//	A failure leaves deposed and tainted objects         TestDeposedAndTaintedObjectsAreKeptAndMended
//	                                                     TestTaintedContextIsPromoted
//	A targeted run skips checks                          TestChecksAreDependentsAndTheirResultsAreNotServed
//	Sensitive marks are lost, or secrets shown           TestSensitiveMarksSurviveAndPlansAreSecrets
//	OpenTofu encrypts the state                          TestStateEncryptionIsRefused
//
// The backend:
//
//	A saved plan can be replayed                         TestASavedPlanIsAppliedOnce
//	Another engine cannot read it                        TestAPlanStaysWithItsEngine
//	It holds the values of -backend-config               TestBackendSettingsStayOutOfThePlan
//	The http backend has no workspaces                   TestWorkspacesWorkWhateverTheBackend
//	SIGKILL loses what was not saved                     TestWhatAKilledEngineMadeIsKeptOrReported
//	                                                     TestALostMachineKeepsItsLocksAndItsLog
//	SIGINT and SIGTERM taint what is under way           TestAnInterruptedApplyKeepsEverything
//	A short save interval crashes OpenTofu               TestAnEngineThatCrashesOnItsSaveIntervalLeavesNoLock
//	A closed pipe kills the engine                       TestClosedOutputDoesNotStopAnApply
//	                                                     e2e/scoped: TestTheStateOfAKilledCommandIsFoundAndDelivered
//	The state file is rewritten in place                 TestAHalfWrittenStateIsNotDelivered
//	The http backend soon gives up on a server           TestAnApplyOutlastsAServerThatIsAway
//	                                                     e2e/scoped: TestAStateThatTheServerMissedIsLeftInAFile
//
// The provider cache:
//
//	Concurrent runs damage a shared one                  internal/providercache: TestTwelveColdRunsPassAndAWarmOneDownloadsNothing
//	                                                     runner: TestTasksNeverShareAPluginCache
package pitfalls
