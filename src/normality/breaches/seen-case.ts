/** What is known of the events of a case: how many it has, and the activity at a position from 1, where it is known. */
export interface SeenCase {
  readonly length: number;
  activityAt(position: number): string | undefined;
}
