import type { HeldOutCases } from "./alarm-cases.ts";
import { alarmLevelsOf } from "./alarm-level.ts";
import type { Model } from "./model.ts";
import { prefixProfilesOf } from "./prefix-profiles.ts";
import { knownDeviants } from "./training-set.ts";

/** What a model for running cases needs to raise alarms and to give their reasons. */
export function forMonitor(model: Model, heldOut: HeldOutCases): Pick<Model, "alarms" | "prefixProfiles"> {
  const { set, deviance = knownDeviants(set.status) } = heldOut;
  return { alarms: alarmLevelsOf(model, heldOut), prefixProfiles: prefixProfilesOf(model, set, deviance) };
}
