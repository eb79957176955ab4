# Several teams keep their services here, in one state.
