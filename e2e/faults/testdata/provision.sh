# The provisioner of every resource: provision.sh ENGINE_PID destroy|create TARGET VALUE
# It writes to the ledger what is really applied. A creation waits for as long as the gate is shut.
engine=$1 target=$3 value=$4
pull=${STATEGRAPH_RUN_KIND_DATA#*:\"}
pull=${pull%\"*}

note() {
	printf '{"kind":"%s","pull":%s,"target":"%s","value":"%s","engine":%s,"who":"%s"}\n' \
		"$1" "$pull" "$target" "$value" "$engine" "$FAULTS_WORKER" >>"$FAULTS_DIR/ledger"
}

if [ "$2" = destroy ]; then
	note destroyed
	exit
fi
note started
# An apply that took no time could never be seen beside another.
sleep 0.3
if [ -e "$FAULTS_DIR/gate" ]; then
	note held
	while [ -e "$FAULTS_DIR/gate" ]; do sleep 0.1; done
fi
note ended
