import type { ComponentType } from 'react';
import { CouplingPicture } from './coupling-graph.tsx';
import { CyclesPicture } from './cycle-graphs.tsx';
import type { PictureProps } from './picture-data.ts';
import {
  ComplexityPicture,
  DeadCodePicture,
  DuplicatesPicture,
  GenericCostPicture,
  OwnershipPicture,
  TestGapsPicture,
} from './rankings.tsx';
import { SkewPicture } from './skew-matrix.tsx';
import { ChangeRiskPicture, ChurnPicture } from './timelines.tsx';
import { CodeAgePicture, HotspotsPicture } from './treemaps.tsx';

/** By lens. One that is not here is shown as a table alone. */
export const PICTURES: Record<string, ComponentType<PictureProps>> = {
  change_risk: ChangeRiskPicture,
  hotspots: HotspotsPicture,
  change_coupling: CouplingPicture,
  ownership: OwnershipPicture,
  code_age: CodeAgePicture,
  churn: ChurnPicture,
  complexity: ComplexityPicture,
  duplicates: DuplicatesPicture,
  import_cycles: CyclesPicture,
  dead_code: DeadCodePicture,
  test_gaps: TestGapsPicture,
  version_skew: SkewPicture,
  generic_cost: GenericCostPicture,
};

/** By lens: the column that its picture's time axis draws. */
export const TIME_AXES: Record<string, string> = { change_risk: 'committed_at', churn: 'week_start' };
