export { HEAD_HEIGHT, intervalMarks, plotStyle, ROW_HEIGHT } from '../../shared/plot-style';
