<%-- The share is from 0 to 1. It is rounded down, so that less than all never looks like all. --%>
@param double share
<i class="bar" style="--p:${(int) (100 * share)}%"></i>
