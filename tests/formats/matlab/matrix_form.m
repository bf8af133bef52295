function [y1] = f(x1)
% x = Qx3 matrix, input #1
pick.keep = [1 3];
in.xoffset = [0;10]; in.gain = [0.2;0.5]; in.ymin = -1;
out.xoffset = 100; out.gain = 0.02; out.ymin = -1;
b1 = [0.1;-0.2]; IW = [1 -2;0.5 0.25]; b2 = 0.3; LW = [2 -1];
Q = size(x1,1);
x1 = x1';
p = mapminmax_apply(choose(x1,pick),in);
a1 = squash(repmat(b1,1,Q) + IW*p);
a2 = repmat(b2,1,Q) + LW*a1;
y1 = back(a2,out)';
end
function v = choose(u,s), v = u(s.keep,:); end
function v = mapminmax_apply(u,s), v = bsxfun(@times,bsxfun(@minus,u,s.xoffset),s.gain) + s.ymin; end
function v = squash(u,~), v = 2./(1+exp(-2*u))-1; end
function u = back(v,s), u = bsxfun(@rdivide,v - s.ymin,s.gain) + s.xoffset; end
